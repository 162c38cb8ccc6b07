//! The value of each arithmetic operation.
