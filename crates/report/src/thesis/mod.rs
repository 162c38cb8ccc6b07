//! The tables and figures of Peixotto (2008), with the published values beside ours.

mod figure_6_4;
mod headline;
mod published;
mod table_6_3;

pub use figure_6_4::figure_6_4;
pub use table_6_3::table_6_3;
