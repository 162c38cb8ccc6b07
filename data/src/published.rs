//! The tables of Peixotto (2008) and Liu (2009) as CSV, one value to a row.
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

/// Liu's live intervals in each program: `program,intervals`.
pub const LIU_TABLE_2_1: &str = include_str!("../published/liu_table_2_1.csv");

/// His running times over each surface, with Table 4.2: `program,class,metric,measure,seconds`.
pub const LIU_TABLE_4_1: &str = include_str!("../published/liu_table_4_1.csv");

/// The same beside the two presets: `program,metric,version,seconds`.
pub const LIU_TABLE_4_3: &str = include_str!("../published/liu_table_4_3.csv");

/// The means of his climbs, with Table 5.2: `program,patience,measure,value`.
pub const LIU_TABLE_5_1: &str = include_str!("../published/liu_table_5_1.csv");

/// Tries to reach a goal, with Table 5.4: `program,goal_percent,patience,measure,value`.
pub const LIU_TABLE_5_3: &str = include_str!("../published/liu_table_5_3.csv");

/// The time of Diouf's (2011) optimal spiller over the iterated one's: `registers,speedup`.
pub const DIOUF_SOLVE_TIME: &str = include_str!("../published/diouf_solve_time.csv");
