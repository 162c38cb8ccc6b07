//! Studies of what the thesis could not tell, and the test of its claims.

mod chance;
mod claims;
mod machines;
mod memory_weights;
mod other_input;
mod parameter_effects;
mod rematerialization;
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
    ("claims", claims::claims),
];
