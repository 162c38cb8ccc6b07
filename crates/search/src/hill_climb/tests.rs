use super::*;
use crate::space::tests::thesis_space;
use crate::strategy::least_cost;

fn distance(a: &Point, b: &Point) -> usize {
    a.indices()
        .iter()
        .zip(b.indices())
        .filter(|(a, b)| a != b)
        .count()
}

fn step(climber: &mut HillClimber, cost: u64) -> Point {
    let point = climber.ask().unwrap();
    climber.tell(cost);
    point
}

/// The neighbours of `centre` that are tried, each at `cost`, before the climber restarts.
fn neighbours_tried(climber: &mut HillClimber, centre: &Point, cost: u64) -> Vec<Point> {
    let points = std::iter::repeat_with(|| step(climber, cost));
    points
        .take_while(|point| distance(point, centre) == 1)
        .collect()
}

/// A climber on the 8-register space, with its starting point evaluated at cost 10.
fn started(patience_percent: u32) -> (HillClimber, Point) {
    let mut climber = HillClimber::new(thesis_space(8), patience_percent, 3);
    let start = step(&mut climber, 10);
    (climber, start)
}

#[test]
fn a_plateau_is_left_after_a_fifth_of_the_neighbours() {
    for (k, patience) in [(32, 87), (24, 48), (16, 22), (8, 8)] {
        let mut climber = HillClimber::new(thesis_space(k), 20, 1);
        let start = step(&mut climber, 10);
        assert_eq!(neighbours_tried(&mut climber, &start, 10).len(), patience);
    }
}

#[test]
fn patience_rounds_up_and_is_capped() {
    let cases = [(35, 20), (36, 20), (1, 1), (0, 20), (9, 0), (9, 250)];
    assert_eq!(
        cases.map(|(n, percent)| patience(n, percent)),
        [7, 8, 1, 0, 0, 9]
    );
    assert_eq!(patience(u64::MAX, 100), u64::MAX);
}

#[test]
fn neighbours_are_drawn_from_the_flat_list() {
    let (mut local_moves, mut moves) = (0, 0);
    for seed in 0..100 {
        let mut climber = HillClimber::new(thesis_space(32), 20, seed);
        let start = step(&mut climber, 10);
        for point in neighbours_tried(&mut climber, &start, 10) {
            moves += 1;
            local_moves += u32::from(point.indices()[1] != start.indices()[1]);
        }
    }
    // 405 of the 434 neighbours change the local registers; drawing a dimension first gives 7%.
    assert!((92..=94).contains(&(100 * local_moves / moves)));
}

#[test]
fn the_first_improvement_is_taken_and_renews_patience() {
    let (mut climber, _) = started(100);
    let worse = step(&mut climber, 11);
    let better = step(&mut climber, 9);
    // The start, and any other visited neighbour, uses up its place without being asked for.
    let visited = 1 + usize::from(distance(&worse, &better) == 1);
    assert_eq!(
        neighbours_tried(&mut climber, &better, 9).len(),
        38 - visited
    );
}

#[test]
fn a_restart_is_accepted_whatever_it_costs() {
    let (mut climber, _) = started(20);
    for _ in 0..8 {
        step(&mut climber, 10);
    }
    let restart = step(&mut climber, 99);
    assert_eq!(neighbours_tried(&mut climber, &restart, 99).len(), 8);
}

#[test]
fn visited_neighbours_use_up_patience() {
    let (mut climber, start) = started(20);
    for rank in 0..37 {
        climber
            .visited
            .insert(climber.space.neighbour(&start, rank), 10);
    }
    let found = (0..1000).filter(|&seed| {
        let mut climber = HillClimber {
            random: Random::new(seed),
            ..climber.clone()
        };
        distance(&climber.ask().unwrap(), &start) == 1
    });
    // The one unseen neighbour is in 8 of every 38 samples.
    assert!((160..260).contains(&found.count()));
}

#[test]
fn a_visited_neighbour_can_cause_a_move() {
    let (mut climber, start) = started(100);
    let better = climber.space.neighbour(&start, 20);
    climber.visited.insert(better.clone(), 1);
    for _ in 0..38 {
        assert_ne!(step(&mut climber, 10), better);
    }
    assert_eq!(climber.current, Some((better, 1)));
}

#[test]
fn asking_twice_and_telling_twice_change_nothing() {
    let (mut climber, _) = started(20);
    let mut reference = climber.clone();
    for cost in [12, 8, 8, 3] {
        let first = climber.ask();
        assert_eq!(Some(step(&mut climber, cost)), first);
        climber.tell(0);
        assert_eq!(Some(step(&mut reference, cost)), first);
    }
}

#[test]
fn it_finds_the_bottom_of_a_bowl_among_millions_of_points() {
    let target = Point::new(vec![1; 14]);
    let mut climber = HillClimber::new(thesis_space(8), 100, 1);
    let cost = |point: &Point| distance(point, &target) as u64;
    assert_eq!(least_cost(&mut climber, 600, cost), Some(0));
}

/// Reported results are replayed from their seed, so a change in these values changes them all.
#[test]
fn a_seed_fixes_the_run() {
    let run = |seed| {
        let mut climber = HillClimber::new(Space::new(vec![11, 406, u32::MAX]), 20, seed);
        [5, 6, 4, 4].map(|cost| step(&mut climber, cost).indices().to_vec())
    };
    let expected = [3468636520, 3460878470, 4088563968, 1853761356].map(|last| [2, 225, last]);
    assert_eq!(run(1), expected);
    assert_ne!(run(1), run(2));
}
