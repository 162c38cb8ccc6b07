//! What a series stands for in a paper's tables.

/// Bundled reports find their series by role, so labels are free.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    // Peixotto (2008).
    ChaitinBriggs,
    TunedChaitinBriggs,
    /// The priority-based allocator, tuned for each routine.
    Adapted,
    /// The same, tuned on an input other than the one that is measured.
    AdaptedElsewhere,
    Engineered,
    Classic,
    /// The classic allocator without its limit on the size of blocks.
    Unextended,
    /// One of the extensions that are said to change nothing alone.
    MinorExtension,
    MoreLocalRegisters,
    GlobalLocals,
    AllExtensions,

    // Liu (2009).
    Aggressive,
    Conservative,
    RandomProbing,

    // Diouf (2011).
    Optimal,
    /// The iterated-optimal spiller, with the step that Diouf timed.
    Iterated,
}

impl Role {
    /// Each under its name in experiment files.
    pub const ALL: [(&str, Role); 16] = [
        ("chaitin-briggs", Role::ChaitinBriggs),
        ("tuned-chaitin-briggs", Role::TunedChaitinBriggs),
        ("adapted", Role::Adapted),
        ("adapted-elsewhere", Role::AdaptedElsewhere),
        ("engineered", Role::Engineered),
        ("classic", Role::Classic),
        ("unextended", Role::Unextended),
        ("minor-extension", Role::MinorExtension),
        ("more-local-registers", Role::MoreLocalRegisters),
        ("global-locals", Role::GlobalLocals),
        ("all-extensions", Role::AllExtensions),
        ("aggressive", Role::Aggressive),
        ("conservative", Role::Conservative),
        ("random-probing", Role::RandomProbing),
        ("optimal", Role::Optimal),
        ("iterated", Role::Iterated),
    ];

    pub fn name(self) -> &'static str {
        let named = Self::ALL.iter().find(|(_, role)| *role == self);
        named.expect("every role is listed").0
    }
}
