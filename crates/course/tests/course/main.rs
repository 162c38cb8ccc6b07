mod allocation;
mod reading;
mod simulator;

use spillway_course::{Flags, Listing, Reading, SimFault, Simulator, Totals, parse};

fn listing(text: &str) -> Listing {
    parse(text, Reading::default()).unwrap_or_else(|mistakes| panic!("{mistakes:?}\n{text}"))
}

/// What is printed, with spaces for newlines, and how the run ends.
fn simulate(
    simulator: &Simulator,
    listing: &Listing,
    flags: &str,
    input: &str,
) -> (String, Result<Totals, SimFault>) {
    let memory = flags
        .parse::<Flags>()
        .unwrap()
        .memory(&listing.data)
        .unwrap();
    let mut output = Vec::new();
    let end = simulator.run(listing, &memory, &mut input.as_bytes(), &mut output);
    let printed = String::from_utf8_lossy(&output)
        .trim_end()
        .replace('\n', " ");
    (printed, end.map_err(|error| error.fault))
}

fn output(text: &str) -> String {
    let (printed, end) = simulate(&Simulator::default(), &listing(text), "", "");
    end.unwrap();
    printed
}
