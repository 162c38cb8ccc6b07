//! Static single assignment form.
