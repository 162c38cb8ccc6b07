//! The crate's public behaviour, on made-up observations. One binary, because each would link polars.

mod bundled;
mod claims;
mod comparison;
mod declared;
mod diouf;
mod figures;
mod liu;
mod studies;
mod support;
mod table;
mod thesis;
