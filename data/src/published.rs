//! The tables of Peixotto (2008) as CSV, one value to a row.
//!
//! `published/README.md` lists the corrected and doubtful values.

/// Size of the search space: `registers,measure,value`.
pub const TABLE_5_2: &str = include_str!("../published/table_5_2.csv");

/// Routines per program: `suite,benchmark,routines`.
pub const TABLE_6_1: &str = include_str!("../published/table_6_1.csv");

/// Operations executed, relative to Chaitin-Briggs: `registers,allocator,measure,value`.
pub const TABLE_6_3: &str = include_str!("../published/table_6_3.csv");

/// The 20 largest routines: `routine,registers,allocator,ratio_to_chaitin_briggs,note`.
pub const TABLE_6_4: &str = include_str!("../published/table_6_4.csv");

/// How often each many-valued setting won: `parameter,setting,registers,measure,value,note`.
pub const TABLE_6_5: &str = include_str!("../published/table_6_5.csv");

/// How often each on-off setting won, in the columns of [`TABLE_6_5`].
pub const TABLE_6_6: &str = include_str!("../published/table_6_6.csv");

/// Allocation times: `registers,allocator,measure,seconds`.
pub const TABLE_6_7: &str = include_str!("../published/table_6_7.csv");
