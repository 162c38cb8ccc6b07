//! A register-allocation laboratory.
