//! What registers, values and slots are called: `%rax`, `v19` and `@3`.
//!
//! ILOC's own spelling would not do. Its `r13` is a value, and its `%r13` is x86-64's `r15`.

use spillway_ir::{Class, EntityRef, Machine, Operand, PerClass, Place, Reg, VReg};

pub(crate) struct Names {
    /// By number, and without the `%`.
    registers: PerClass<Vec<String>>,
    /// What a value's number follows.
    value_prefix: String,
    machine: Machine,
}

/// Of a register file, in a machine's file.
fn key(class: Class) -> &'static str {
    match class {
        Class::Int => "integer",
        Class::Float => "float",
    }
}

/// The names in a machine's file. There are none if k sets the number of registers.
fn listed(machine: Machine) -> PerClass<Vec<String>> {
    let file = machine.kind().text().parse::<toml::Table>();
    let file = file.expect("the machine was read from it");
    PerClass::from_fn(|class| {
        let names = file[key(class)]
            .get("registers")
            .and_then(toml::Value::as_array);
        let names = names.into_iter().flatten().filter_map(toml::Value::as_str);
        Vec::from_iter(names.take(machine.size(class) as usize).map(quoted_if_odd))
    })
}

/// A user's file may have any text for a name.
fn quoted_if_odd(name: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "_$".contains(c);
    match !name.is_empty() && name.chars().all(is_plain) {
        true => name.to_owned(),
        false => format!("{name:?}"),
    }
}

/// Comments that say which register each number in allocated ILOC is, if the machine names them.
pub fn register_legend(machine: Machine) -> String {
    const NAMES_IN_A_LINE: usize = 8;
    let (names, mut legend) = (listed(machine), String::new());
    for class in Class::ALL {
        let numbered = names[class].iter().enumerate();
        let pairs = Vec::from_iter(numbered.map(|(number, name)| format!("{number} = {name}")));
        for line in pairs.chunks(NAMES_IN_A_LINE) {
            legend += &format!("// {class} registers: {}\n", line.join(", "));
        }
    }
    legend
}

impl Names {
    pub(crate) fn new(machine: Machine) -> Self {
        let mut own = listed(machine);
        for (class, letter) in [(Class::Int, 'r'), (Class::Float, 'f')] {
            let unnamed = own[class].len() as u32..machine.size(class);
            own[class].extend(unnamed.map(|number| format!("{letter}{number}")));
        }
        let is_in_both = |name| Class::ALL.iter().all(|&class| own[class].contains(name));
        let registers = PerClass::from_fn(|class| {
            Vec::from_iter(own[class].iter().map(|name| match is_in_both(name) {
                true => format!("{name}.{}", key(class)),
                false => name.clone(),
            }))
        });
        // AArch64, for one, has registers `v0` to `v31`.
        let is_taken = |prefix: &str| {
            let all = Class::ALL.iter().flat_map(|&class| &own[class]);
            let mut rests = all.filter_map(|name| name.strip_prefix(prefix));
            rests.any(|rest| rest.parse::<u32>().is_ok())
        };
        let mut value_prefix = "v".to_owned();
        while is_taken(&value_prefix) {
            value_prefix.push('v');
        }
        Self {
            registers,
            value_prefix,
            machine,
        }
    }

    pub(crate) fn register(&self, class: Class, register: Reg) -> String {
        format!("%{}", self.registers[class][register.index()])
    }

    pub(crate) fn value(&self, value: VReg) -> String {
        format!("{}{}", self.value_prefix, value.index())
    }

    /// A pair names both of its registers: `%f2:f3`.
    pub(crate) fn operand(&self, Operand { place, ty }: Operand) -> String {
        match place {
            Place::Virtual(value) => self.value(value),
            Place::Slot(slot) => format!("@{}", slot.index()),
            Place::Register(first) => {
                let onward = &self.registers[ty.class()][first.index()..];
                format!("%{}", onward[..self.machine.width(ty) as usize].join(":"))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use spillway_ir::{MachineKind, Type};

    use super::*;

    fn name(machine: Machine, number: u8, ty: Type) -> String {
        Names::new(machine).operand(Operand::new(Place::Register(Reg(number)), ty))
    }

    #[test]
    fn registers_have_the_names_of_their_machine() {
        let x86 = Machine::whole(MachineKind::from_name("x86-64").unwrap()).unwrap();
        assert_eq!(name(x86, 0, Type::I32), "%rax");
        assert_eq!(name(x86, 13, Type::I64), "%r15");
        assert_eq!(name(x86, 0, Type::F64), "%xmm0");
        let [thesis, flat] =
            [MachineKind::thesis(), MachineKind::flat()].map(|it| Machine::new(it, 8).unwrap());
        assert_eq!(name(thesis, 2, Type::F64), "%f2:f3");
        assert_eq!(name(flat, 2, Type::F64), "%f2");
        assert_eq!(name(flat, 2, Type::I64), "%r2");
        assert_eq!(register_legend(thesis), "");
    }

    #[test]
    fn a_users_names_are_told_from_values_and_from_each_other() {
        let file = "name = 'odd'\n[integer]\nregisters = ['v0', 'f1', \"a\\nb\"]\n[float]\n";
        let machine = Machine::new(MachineKind::parse(file).unwrap(), 4).unwrap();
        assert_eq!(Names::new(machine).value(VReg::new(0)), "vv0");
        assert_eq!(name(machine, 1, Type::I32), "%f1.integer");
        assert_eq!(name(machine, 1, Type::F32), "%f1.float");
        assert_eq!(
            register_legend(machine),
            "// integer registers: 0 = v0, 1 = f1, 2 = \"a\\nb\"\n"
        );
    }
}
