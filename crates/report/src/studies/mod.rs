//! Studies of what the thesis could not tell, and the test of its claims.

mod chance;
mod claims;
mod leaderboard;
mod machines;
mod memory_weights;
mod other_input;
mod parameter_effects;
mod rematerialization;
mod scheduling;
mod search_efficiency;
mod seed_spread;
mod tuned_briggs;

use crate::Maker;

pub(crate) const ALL: &[(&str, Maker)] = &[
    ("seed-spread", seed_spread::seed_spread),
    ("other-input", other_input::other_input),
    ("parameter-effects", parameter_effects::parameter_effects),
    ("memory-weights", memory_weights::memory_weights),
    ("machines", machines::machines),
    ("rematerialization", rematerialization::rematerialization),
    ("tuned-briggs", tuned_briggs::tuned_briggs),
    ("leaderboard", leaderboard::leaderboard),
    ("best-other-input", leaderboard::best_other_input),
    ("search-efficiency", search_efficiency::search_efficiency),
    ("scheduling", scheduling::scheduling),
    ("claims", claims::claims),
];
