//! Long runs of mutated input through the readers that we wrote. Run them with `cargo test -- --ignored`.

use std::time::{Duration, Instant};

use fastrand::Rng;
use questwright::formats::pddl;
use questwright::world::{Call, Condition, Param, Rule, Spatial};

use crate::hostile_input::{mutated, try_planning};

const PDDL: [&str; 3] = [
    "(define (domain yard) (:requirements :adl :action-costs) (:types crate shed - object tin - crate) (:constants home - shed)
      (:predicates (in ?c - crate ?s - shed) (held ?c - (either crate tin)) (open ?s - shed) (near ?a ?b - shed) (dark))
      (:functions (total-cost) - number)
      (:action lift :parameters (?c - crate ?s - shed) :precondition (and (in ?c ?s) (or (open ?s) (= ?s home)) (forall (?o - crate) (not (held ?o))))
        :effect (and (held ?c) (not (in ?c ?s)) (increase (total-cost) 2)))
      (:action drop :parameters (?c - crate ?s - shed) :precondition (and (held ?c) (imply (dark) (exists (?n - shed) (near ?n ?s))))
        :effect (and (in ?c ?s) (not (held ?c)) (when (not (dark)) (open ?s)) (forall (?t - tin) (when (in ?t ?s) (dark))))))",
    "(define (problem tidy) (:domain yard) (:objects box - crate can - tin barn - shed)
      (:init (in box home) (in can home) (near home barn) (= (total-cost) 0)) (:goal (or (and (in box barn) (not (dark))) (held can))))",
    "0: (lift box home) [1]\n; a remark\n(DROP box barn)\n(lift can home)\n",
];

const HDDL: [&str; 2] = [
    "(define (domain trips) (:types town) (:predicates (at ?t - town) (road ?a ?b - town))
      (:task reach :parameters (?t - town)) (:task tour :parameters ())
      (:method there :parameters (?t - town) :task (reach ?t) :precondition (at ?t) :subtasks ())
      (:method via :parameters (?a ?t - town) :task (reach ?t) :subtasks (and (one (reach ?a)) (two (drive ?a ?t)))
        :ordering (< one two) :constraints (not (= ?a ?t)))
      (:method round :parameters (?t - town) :task (tour) :ordered-subtasks (and (reach ?t) (tour)))
      (:method stop :task (tour) :ordered-tasks (and))
      (:action drive :parameters (?a ?b - town) :precondition (and (at ?a) (road ?a ?b)) :effect (and (at ?b) (not (at ?a)))))",
    "(define (problem day) (:domain trips) (:objects ely bath - town)
      (:htn :parameters (?t - town) :subtasks (and (a (reach bath)) (b (tour)) (c (reach ?t))) :ordering (and (< a b)))
      (:init (at ely) (road ely bath)) (:goal (at bath)))",
];

fn scrambled(text: &str, rng: &mut Rng) -> String {
    (0..rng.usize(1..4)).fold(text.to_owned(), |text, _| {
        let at = text.floor_char_boundary(rng.usize(..=text.len()));
        match rng.choice(["(", ")", "?", " - ", ",", ":", "=", "\n", ";", "é", " not ", " by ", " as ", "()"]) {
            Some(piece) if rng.bool() || !text.contains(char::is_alphabetic) || text.len() < 4 => {
                [&text[..at], piece, &text[at..]].concat()
            }
            _ => mutated(&format!("{text} "), rng),
        }
    })
}

/// `attempt` says whether its input was accepted.
fn for_ten_minutes(mut attempt: impl FnMut(&mut Rng) -> bool) {
    let (started, mut seed, mut accepted) = (Instant::now(), 0, 0);
    while started.elapsed() < Duration::from_secs(600) {
        seed += 1;
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| attempt(&mut Rng::with_seed(seed))));
        accepted += u64::from(outcome.unwrap_or_else(|_| panic!("seed {seed}")));
    }
    println!("{seed} inputs, {accepted} accepted");
    assert!(0 < accepted && accepted < seed);
}

fn imports(files: &[&str], part: usize, rng: &mut Rng) -> bool {
    let mut files: Vec<String> = files.iter().map(ToString::to_string).collect();
    files[part] = scrambled(&files[part], rng);
    match pddl::import(&files[0], &files[1], files.get(2).map(String::as_str)) {
        Ok(imported) => {
            assert!(
                try_planning(&imported.world),
                "{:?}\n{}",
                questwright::check::definitions(&imported.world),
                files[part]
            );
            true
        }
        Err((part, error)) => {
            assert!(error.render("mutant", &files[part as usize]).contains("mutant"));
            false
        }
    }
}

#[test]
#[ignore = "takes ten minutes"]
fn phrases() {
    fn read_back<T: std::str::FromStr + ToString>(text: &str) -> bool {
        let written = text.parse::<T>().map(|phrase| phrase.to_string());
        written
            .inspect(|written| {
                assert_eq!(written.parse::<T>().ok().map(|again| again.to_string()).as_ref(), Some(written), "{text}")
            })
            .is_ok()
    }
    type Reader = fn(&str) -> bool;
    let readers: [(_, Reader); 5] = [
        ("not has(Zoë 鍛, ?old key)", read_back::<Condition>),
        ("go(hero, castle, cave)", read_back::<Call>),
        ("?who: old person as agent", read_back::<Param>),
        ("?from != home", read_back::<Rule>),
        ("contain(?cup, ?x) by ?p", read_back::<Spatial>),
    ];
    for_ten_minutes(|rng| rng.choice(readers).is_some_and(|(text, read)| read(&scrambled(text, rng))));
}

#[test]
#[ignore = "takes ten minutes"]
fn pddl_files() {
    for_ten_minutes(|rng| imports(&PDDL[..2], rng.usize(..2), rng));
}

#[test]
#[ignore = "takes ten minutes"]
fn hddl_files() {
    for_ten_minutes(|rng| imports(&HDDL, rng.usize(..2), rng));
}

#[test]
#[ignore = "takes ten minutes"]
fn plans() {
    for_ten_minutes(|rng| imports(&PDDL, 2, rng));
}
