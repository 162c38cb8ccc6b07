//! The remedy for a misspelt name, for every reader of users' text.

/// The name that `wrong` was most likely meant to be, whatever its case: one that is a slip or two
/// away, or else one that begins alike.
pub fn nearest<'a>(wrong: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const MOST_SLIPS: usize = 2;
    const SHORTEST_STEM: usize = 4;
    let wrong = wrong.to_lowercase();
    let distance = |name: &str| {
        let name = name.to_lowercase();
        let difference = name.len().abs_diff(wrong.len());
        let allowed = MOST_SLIPS.min(wrong.len() / 2);
        let slips = (difference <= allowed).then(|| strsim::osa_distance(&wrong, &name));
        let shares_stem = name.len().min(wrong.len()) >= SHORTEST_STEM
            && (name.starts_with(&wrong) || wrong.starts_with(&name));
        (slips.filter(|&slips| slips <= allowed)).or(shares_stem.then_some(difference))
    };
    let near = names
        .into_iter()
        .filter_map(|name| Some((distance(name)?, name)));
    near.min().map(|(_, name)| name)
}

pub fn did_you_mean<'a>(wrong: &str, names: impl IntoIterator<Item = &'a str>) -> Option<String> {
    nearest(wrong, names).map(|name| format!("did you mean `{name}`?"))
}

/// The nearest right name, or else a list of them.
pub fn suggestion<'a>(wrong: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 40;
    let names = Vec::from_iter(names);
    did_you_mean(wrong, names.iter().copied()).unwrap_or_else(|| {
        match names.split_at(names.len().min(MOST_LISTED)) {
            ([], _) => "there are none".to_owned(),
            (all, []) => format!("choose from {}", all.join(", ")),
            (first, rest) => format!("choose from {} and {} more", first.join(", "), rest.len()),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_case_and_stems_find_a_name_and_other_words_get_the_list() {
        let names = ["briggs", "linear-scan", "AC", "ssa"];
        for (wrong, right) in [
            ("birggs", "briggs"),
            ("ac", "AC"),
            ("linear", "linear-scan"),
        ] {
            assert_eq!(nearest(wrong, names), Some(right));
        }
        assert_eq!(
            suggestion("x", names),
            "choose from briggs, linear-scan, AC, ssa"
        );
    }
}
