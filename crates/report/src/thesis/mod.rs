//! The tables of Peixotto (2008), with the published values beside ours.

pub(crate) mod headline;
pub(crate) mod published;
mod table_6_3;

pub use table_6_3::table_6_3;

use crate::Maker;

pub(crate) const ALL: &[(&str, Maker)] = &[("table-6.3", |context| {
    let published = spillway_data::published::TABLE_6_3;
    table_6_3(context.rows, published, context.provenance)
})];
