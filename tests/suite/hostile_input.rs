//! Input that is not what it should be gets a message, never a panic or a hang.

use fastrand::Rng;
use questwright::adapt::{self, Settings, Verdict};
use questwright::check::{self, Fault};
use questwright::formats::{pddl, read_world};
use questwright::gadget;
use questwright::world::{Index, Profile, World};

use crate::support::{
    Folder, adaptation, assert_none_found_unaided, both_ways, edited, played, sample, sample_text, whole_plot, world,
};

#[test]
fn the_wrong_kind_of_file_is_named_for_what_it_is() {
    let (folder, text) = (Folder::with_samples(), sample_text("witch_hunt"));
    let cases: [(Vec<u8>, &str); 9] = [
        (text.encode_utf16().flat_map(u16::to_le_bytes).collect(), "UTF-8"),
        (b"(version: 1, title: \"caf\xe9\")".to_vec(), "UTF-8"),
        (text[..text.find("facts:").unwrap()].into(), "cut short"),
        (text[..text.find("melts").unwrap()].into(), "cut short"),
        (text.replace("  facts:", "<<<<<<< HEAD\n  facts:").into(), "conflict markers"),
        (Vec::new(), "empty"),
        ("(define (domain d))".into(), "PDDL"),
        (r#"{"format": "questwright-plan"}"#.into(), "not a Questwright world"),
        (b"\x89PNG\r\n\x1a\n\0".to_vec(), "UTF-8"),
    ];
    for (bytes, cause) in cases {
        folder.write("odd.ron", bytes);
        folder.run("check odd.ron").assert_ends(2, &["odd.ron", cause]);
    }
    folder.run("check .").assert_ends(2, &["folder"]);
}

#[test]
fn a_hundred_thousand_brackets_do_not_overflow_the_stack() {
    let folder = Folder::with_samples();
    for (opening, bracket) in
        [("", "("), ("(version: 1, types: ", "["), ("(version: 1, unknown: ", "("), ("(version: 1, ", "/*")]
    {
        folder.write("deep.ron", opening.to_owned() + bracket.repeat(100_000).as_str());
        folder.run("check deep.ron").assert_ends(2, &["deep.ron"]);
        folder.run("solve deep.ron deep.ron").assert_ends(2, &["deep.ron"]);
    }
}

#[test]
fn circular_types_are_an_error() {
    let folder = Folder::with_samples();
    folder.write(
        "round.ron",
        r#"(version: 1, types: [(name: "hen", parents: ["egg"]), (name: "egg", parents: ["hen"])])"#,
    );
    folder.run("check round.ron").assert_ends(1, &["hen", "itself"]);
}

#[test]
fn an_endless_recipe_is_refused_and_one_with_a_way_out_is_used() {
    let mut world = world(
        r#"actions: [(name: "rest", gives: ["rested"]), (name: "wander", abstract: true, gives: ["rested"])],
        recipes: [
          (name: "on-and-on", for: "wander", plot: (steps: [(id: "s1", do: "wander")], links: [("s1", "goal", "rested")])),
          (name: "stop", for: "wander", plot: (steps: [(id: "s1", do: "rest")], links: [("s1", "goal", "rested")])),
        ],
        quests: [(name: "roam", do: "wander")],
        storylines: [(name: "main", plot: (goal: ["quest-complete(roam)"]))]"#,
    );
    for outcome in both_ways(&world) {
        assert_eq!(played(&world, &outcome), ["rest"]);
    }
    world.recipes.pop();
    assert_none_found_unaided(&world);
    let failure = adaptation(&world, true).unwrap_err();
    assert_eq!(failure.verdict, Verdict::Impossible);
    assert!(failure.message.matches("Its recipe takes").count() <= 2, "{failure}");
}

#[test]
fn a_slot_in_place_of_an_action_is_a_wrong_name() {
    let world = read_world(&edited(sample_text("cloud_truck"), r#"do: "take-off("#, r#"do: "?field("#)).unwrap();
    assert!(check::definitions(&world).iter().any(|problem| problem.fault == Fault::Definition));
}

/// Drops, doubles or swaps in a word, or more rarely any one character.
pub fn mutated(text: &str, rng: &mut Rng) -> String {
    let mut pieces: Vec<&str> = Vec::new();
    for piece in text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '-' && c != '?') {
        let (word, mark) = piece.split_at(piece.floor_char_boundary(piece.len() - 1));
        pieces.extend([word, mark]);
    }
    let words: Vec<usize> = (0..pieces.len()).step_by(2).filter(|&at| !pieces[at].is_empty()).collect();
    let [at, other] = [(); 2].map(|()| words[rng.usize(..words.len())]);
    match rng.u32(..8) {
        0 => pieces[at] = "",
        1 => pieces[at + 1] = pieces[other + 1],
        2 => pieces[at] = "é鍛",
        3 => pieces.truncate(at),
        _ => pieces[at] = pieces[other],
    }
    pieces.concat()
}

/// Runs the planners if the world's definitions allow it, and says whether they did.
pub fn try_planning(world: &World) -> bool {
    let is_usable = check::world(world).iter().all(|problem| problem.fault != Fault::Definition);
    let profile = world.profiles.first().cloned().unwrap_or(Profile { tidy: true, ..Profile::default() });
    for storyline in world.storylines.iter().filter(|_| is_usable) {
        adapt::adapt(world, storyline, &profile, Settings::default()).run_while(|work| work < 20_000).ok();
    }
    for request in world.requests.iter().filter(|_| is_usable) {
        gadget::generate(world, None, request, gadget::Settings::default()).run_while(|work| work < 20_000);
    }
    is_usable
}

#[test]
fn a_mutated_world_is_refused_with_its_place_or_planned_on() {
    let (mut rng, mut planned) = (Rng::with_seed(8), 0);
    for name in ["flu_phone", "witch_hunt", "cloud_truck"] {
        for _ in 0..120 {
            let text = mutated(sample_text(name), &mut rng);
            match read_world(&text) {
                Ok(world) => planned += usize::from(try_planning(&world)),
                Err(error) => assert!(error.render("mutant.ron", &text).contains("mutant.ron")),
            }
        }
    }
    assert!(planned >= 20, "only {planned} mutants reached the planners");
}

#[test]
fn mutated_pddl_is_refused_with_its_place_or_planned_on() {
    let world = sample("cloud_truck");
    let (index, plot) = (Index::new(&world), whole_plot(&world));
    let files = [pddl::write_domain(&index), pddl::write_problem(&index, &plot), pddl::write_plan(&index, &plot)];
    let (mut rng, mut planned) = (Rng::with_seed(9), 0);
    for round in 0..300 {
        let mut files = files.clone();
        files[round % 3] = mutated(&files[round % 3], &mut rng);
        match pddl::import(&files[0], &files[1], Some(&files[2])) {
            Ok(imported) => planned += usize::from(try_planning(&imported.world)),
            Err((part, error)) => assert!(error.render("mutant", &files[part as usize]).contains("mutant")),
        }
    }
    assert!(planned >= 5, "only {planned} mutants reached the planners");
}

#[test]
fn a_type_with_as_in_its_name_is_read_back_as_it_was_written() {
    use questwright::world::Param;
    for kind in ["as agent", "light as air"] {
        let slot = Param::new("?x", kind);
        assert_eq!(slot.to_string().parse(), Ok(slot));
    }
    assert_eq!("?x: person\tas\nagent".parse::<Param>().unwrap().role.unwrap(), "agent");
}

#[test]
fn a_signatures_slot_may_have_the_word_by_in_its_name() {
    let signature: questwright::world::Spatial = "connect(?passer by, ?x) by ?passer by".parse().unwrap();
    assert_eq!((signature.args[0].as_str(), signature.by.as_deref()), ("?passer by", Some("?passer by")));
}

#[test]
fn a_storyline_past_a_limit_is_refused_and_many_problems_are_counted() {
    let folder = Folder::with_samples();
    let mut world = world(r#"actions: [(name: "wait"), (name: "task", abstract: true)], storylines: [(name: "main")]"#);
    for (count, action, status, phrase) in [
        (20_001, "wait", 1, "limit is 20000"),
        (1_500, "task", 1, "limit of 1000"),
        (300, "wait", 0, "The first 200 are shown"),
    ] {
        let step = |at: usize| questwright::world::Step {
            id: format!("s{at}").into(),
            call: action.parse().unwrap(),
            parents: (action == "task" && at > 0).then(|| format!("s{}", at - 1).into()).into_iter().collect(),
            ..Default::default()
        };
        world.storylines[0].plot.steps = (0..count).map(step).collect();
        folder.write("large.ron", questwright::formats::write_world(&world));
        folder.run("check large.ron").assert_ends(status, &[phrase]);
    }
}
