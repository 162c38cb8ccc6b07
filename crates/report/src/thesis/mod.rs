//! The tables of Peixotto (2008), with the published values beside ours.

pub(crate) mod frequencies;
pub(crate) mod headline;
pub(crate) mod printed;
pub(crate) mod published;
mod search_space;
mod table_6_1;
mod table_6_2;
mod table_6_3;
pub(crate) mod table_6_4;
mod table_6_7;

use spillway_data::published::TABLE_6_3;
pub use table_6_3::table_6_3;

use crate::Maker;

pub(crate) const ALL: &[(&str, Maker)] = &[
    ("table-5.1", search_space::table_5_1),
    ("table-5.2", search_space::table_5_2),
    ("table-6.1", table_6_1::table_6_1),
    ("table-6.2", table_6_2::table_6_2),
    ("table-6.3", |context| {
        table_6_3(context.rows, TABLE_6_3, context.provenance)
    }),
    ("table-6.4", table_6_4::table_6_4),
    ("table-6.5", frequencies::table_6_5),
    ("table-6.6", frequencies::table_6_6),
    ("table-6.7", table_6_7::table_6_7),
];
