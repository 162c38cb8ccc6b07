//! The tables of Peixotto (2008), Liu (2009) and Diouf (2011).
//!
//! `published/README.md` lists the corrected and doubtful values.

/// A CSV file without quoting, whose first `N` columns name the number in the next.
#[derive(Clone, Copy)]
pub struct Published<const N: usize>(&'static str);

impl<const N: usize> Published<N> {
    pub fn records(self) -> impl Iterator<Item = ([&'static str; N], f64)> {
        self.0.lines().skip(1).map(|line| {
            let mut fields = line.split(',');
            let key = std::array::from_fn(|_| fields.next().unwrap_or_default());
            let number = fields.next().and_then(|field| field.parse().ok());
            (key, number.expect("a number follows each key"))
        })
    }

    /// `None` if the paper prints no such number.
    pub fn get(self, key: [&str; N]) -> Option<f64> {
        let found = self.records().find(|record| record.0 == key);
        found.map(|(_, number)| number)
    }
}

/// Size of the search space: `registers,measure,value`.
pub const TABLE_5_2: Published<2> = Published(include_str!("../published/table_5_2.csv"));

/// Routines per program: `suite,benchmark,routines`.
pub const TABLE_6_1: Published<2> = Published(include_str!("../published/table_6_1.csv"));

/// Operations executed, relative to Chaitin-Briggs: `registers,allocator,measure,value`.
pub const TABLE_6_3: Published<3> = Published(include_str!("../published/table_6_3.csv"));

/// The 20 largest routines: `routine,registers,allocator,ratio_to_chaitin_briggs,note`.
pub const TABLE_6_4: Published<3> = Published(include_str!("../published/table_6_4.csv"));

/// How often each many-valued setting won: `parameter,setting,registers,measure,value,note`.
pub const TABLE_6_5: Published<4> = Published(include_str!("../published/table_6_5.csv"));

/// How often each on-off setting won, in the columns of [`TABLE_6_5`].
pub const TABLE_6_6: Published<4> = Published(include_str!("../published/table_6_6.csv"));

/// Allocation times: `registers,allocator,measure,seconds`.
pub const TABLE_6_7: Published<3> = Published(include_str!("../published/table_6_7.csv"));

/// Liu's live intervals in each program: `program,intervals`.
pub const LIU_TABLE_2_1: Published<1> = Published(include_str!("../published/liu_table_2_1.csv"));

/// Tables 2.2 and 2.3, by program, thresholds, processes at once, and `mean` or `spread`.
pub const LIU_TABLE_2_2: Published<4> = Published(include_str!("../published/liu_table_2_2.csv"));

/// His running times over each surface, with Table 4.2: `program,class,metric,measure,seconds`.
pub const LIU_TABLE_4_1: Published<4> = Published(include_str!("../published/liu_table_4_1.csv"));

/// The same beside the two presets: `program,metric,version,seconds`.
pub const LIU_TABLE_4_3: Published<3> = Published(include_str!("../published/liu_table_4_3.csv"));

/// The means of his climbs, with Table 5.2: `program,patience,measure,value`.
pub const LIU_TABLE_5_1: Published<3> = Published(include_str!("../published/liu_table_5_1.csv"));

/// Tries to reach a goal, with Table 5.4: `program,goal_percent,patience,measure,value`.
pub const LIU_TABLE_5_3: Published<4> = Published(include_str!("../published/liu_table_5_3.csv"));

/// The time of Diouf's (2011) optimal spiller over the iterated one's: `registers,speedup`.
pub const DIOUF_SOLVE_TIME: Published<1> =
    Published(include_str!("../published/diouf_solve_time.csv"));
