//! Search spaces and strategies.
