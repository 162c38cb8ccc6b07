//! ILOC text.
