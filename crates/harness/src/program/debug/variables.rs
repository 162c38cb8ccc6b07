//! Names a register only if all that is written to it is a value of one variable.

use spillway_import::Described;
use spillway_ir::{OpId, Opcode, PrimaryMap, SecondaryMap, Type, VReg};

/// More different contents than this are taken to be no variable's.
const MAX_CONTENTS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Content<'a> {
    Variable(&'a str),
    Constant(u64),
    Unknown,
}

/// `described` has the prepared routine, and `origins` lead from that to the imported one.
pub(super) fn of_registers(
    described: &Described,
    origins: &PrimaryMap<OpId, Option<OpId>>,
) -> SecondaryMap<VReg, Option<String>> {
    let Described {
        routine,
        variables,
        assigned,
        ..
    } = described;
    let mut copies = SecondaryMap::<VReg, Vec<VReg>>::new();
    let mut written = Vec::new();
    for (op, origin) in routine.ops().zip(origins.values()) {
        for (index, register) in op.defined_vregs().enumerate() {
            let variable = origin.and_then(|origin| *assigned[origin].get(index)?);
            let source = op.as_copy().and_then(|(from, _)| from.vreg());
            match (variable, source, op.opcode) {
                (Some(variable), ..) => {
                    written.push((register, Content::Variable(&variables[variable].name)))
                }
                (_, Some(source), _) => copies[source].push(register),
                (.., Opcode::Const(bits)) => written.push((register, Content::Constant(bits))),
                _ => written.push((register, Content::Unknown)),
            }
        }
    }
    let mut contents = SecondaryMap::<VReg, Vec<Content>>::new();
    while let Some((register, content)) = written.pop() {
        let held = &mut contents[register];
        let content = if held.len() < MAX_CONTENTS {
            content
        } else {
            Content::Unknown
        };
        if !held.contains(&content) {
            held.push(content);
            written.extend(copies[register].iter().map(|&copy| (copy, content)));
        }
    }
    let mut constants = std::collections::BTreeSet::new();
    for variable in variables {
        // DWARF extends a constant's sign to 64 bits, whatever its type.
        for &bits in &variable.constants {
            let name = variable.name.as_str();
            constants.extend([(name, false, bits), (name, true, u64::from(bits as u32))]);
        }
    }
    let mut names = SecondaryMap::new();
    for (register, held) in contents.iter() {
        let is_narrow = routine.vregs[register] == Type::I32;
        let explains = |name, content: &Content| match *content {
            Content::Variable(other) => other == name,
            Content::Constant(bits) if is_narrow => {
                constants.contains(&(name, true, u64::from(bits as u32)))
            }
            Content::Constant(bits) => constants.contains(&(name, false, bits)),
            Content::Unknown => false,
        };
        names[register] = held.iter().find_map(|content| match *content {
            Content::Variable(name) if held.iter().all(|it| explains(name, it)) => {
                Some(name.to_owned())
            }
            _ => None,
        });
    }
    names
}
