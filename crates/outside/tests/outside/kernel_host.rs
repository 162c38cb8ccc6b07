//! Runs a module under wasmi, with the functions that the bundled programs import.

use std::collections::VecDeque;
use std::str::FromStr;

use libm::Libm;
use wasmi::{Caller, Engine, Error, Linker, Module, Store, TrapCode};

/// The exit status or the trap, and the output.
pub(crate) type Behaviour = (Result<i32, TrapCode>, String);

struct Host {
    tokens: VecDeque<String>,
    output: String,
}

pub(crate) fn under_wasmi(wasm: &[u8], input: &str) -> Behaviour {
    let engine = Engine::default();
    let module = Module::new(&engine, wasm).unwrap();
    let tokens = input.split_whitespace().map(str::to_owned).collect();
    let output = String::new();
    let mut store = Store::new(&engine, Host { tokens, output });
    let result = linker(&engine)
        .instantiate_and_start(&mut store, &module)
        .and_then(|instance| instance.get_typed_func::<(), ()>(&store, "_start"))
        .and_then(|start| start.call(&mut store, ()));
    let end = result.map(|()| 0).or_else(|error| {
        error
            .i32_exit_status()
            .ok_or_else(|| match error.as_trap_code() {
                Some(TrapCode::TableOutOfBounds) => TrapCode::IndirectCallToNull,
                code => code.unwrap_or_else(|| panic!("{error}")),
            })
    });
    (end, store.into_data().output)
}

fn linker(engine: &Engine) -> Linker<Host> {
    let mut linker = Linker::new(engine);
    macro_rules! define {
        ($($name:expr => $function:expr,)*) => {
            $(linker.func_wrap("spillway", $name, $function).unwrap();)*
        };
    }
    macro_rules! define_maths {
        ($($name:ident)*) => {$(define! {
            stringify!($name) => Libm::<f64>::$name,
            concat!(stringify!($name), "f") => Libm::<f32>::$name,
        })*};
    }
    define! {
        "read_i32" => read::<i32>,
        "read_f64" => read::<f64>,
        "write_i32" => write::<i32>,
        "write_i64" => write::<i64>,
        "write_f64" => write::<f64>,
        "write_char" => |mut host: Caller<Host>, byte: i32| {
            host.data_mut().output.push(char::from(byte as u8));
        },
        "exit" => |status: i32| Err::<(), _>(Error::i32_exit(status)),
    }
    define_maths!(sqrt exp log sin cos tan atan tanh pow atan2);
    linker
}

fn read<T: FromStr>(mut host: Caller<Host>) -> Result<T, Error> {
    let token = host.data_mut().tokens.pop_front().unwrap_or_default();
    token.parse().map_err(|_| Error::new("bad input"))
}

fn write<T: std::fmt::Debug>(mut host: Caller<Host>, value: T) {
    host.data_mut().output += &format!("{value:?}\n");
}
