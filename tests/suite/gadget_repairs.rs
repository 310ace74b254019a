//! A small world for each way of repairing a gadget's frame.

use questwright::world::{Method, Outcome, World};

use crate::support::{best_gadget, condition, invent, is_before, methods, sorted, uses, world};

const SPONGE: &str = r#"
    types: [
      (name: "person", person: true), (name: "sponge", attributes: ["soft"]), (name: "stone", attributes: ["hard"]),
      (name: "water", attributes: ["clinging", "spreading", "wet"]), (name: "gloom", attributes: ["clinging", "spreading", "dark"]),
    ],
    objects: [
      (name: "ann", is: "person", player: true), (name: "bob", is: "person"),
      (name: "gloom", is: "gloom"), (name: "puddle", is: "water"), (name: "pebble", is: "stone"),
    ],
    predicates: [
      (name: "holding", params: ["?who: person", "?x"]), (name: "on", params: ["?x", "?y"]), (name: "dry", params: ["?x"]),
      (name: "runny", params: ["?x"]), (name: "in-reach", params: ["?x"], waivable: true),
      (name: "cheerful", params: ["?who: person"]), (name: "awake", params: ["?who: person"]),
    ],
    actions: [
      (name: "hold", params: ["?who: person", "?x"], actor: "?who", gives: ["holding(?who, ?x)"]),
      (name: "let-go", params: ["?who: person", "?x"], actor: "?who", needs: ["holding(?who, ?x)"], gives: ["not holding(?who, ?x)"]),
      (name: "smile", params: ["?who: person"], actor: "?who", needs: ["awake(?who)"], gives: ["cheerful(?who)"]),
      (name: "absorb", params: ["?sponge: sponge", "?who: person", "?x: water", "?y"], actor: "?sponge",
       needs: ["holding(?who, ?sponge)", "on(?x, ?y)", "NEED"], gives: ["not on(?x, ?y)"]),
    ],
    frames: [(name: "sponge", cast: ["?sponge: sponge", "?who: person", "?x: water", "?y"], device: "?sponge", plot: (
      initial: ["on(?x, ?y)", "NEED"],
      goal: ["not on(?x, ?y)"],
      steps: [(id: "s1", do: "hold(?who, ?sponge)"), (id: "s2", do: "absorb(?sponge, ?who, ?x, ?y)"), (id: "s3", do: "let-go(?who, ?sponge)", closes: "s1")],
      links: [
        ("s1", "s2", "holding(?who, ?sponge)"), ("initial", "s2", "on(?x, ?y)"), ("initial", "s2", "NEED"),
        ("s2", "goal", "not on(?x, ?y)"), ("s1", "s3", "holding(?who, ?sponge)"),
      ],
      orderings: [(before: "s2", after: "s3")],
    ))]"#;
const DRY: &str = "dry(?sponge)";
const CHEER_UP: &str = r#"goals: ["not on(gloom, bob)"], given: ["on(gloom, bob)"]"#;

/// A world whose sponge has one further need, and the fields of a request.
fn sponge(need: &str, request: &str) -> World {
    world(&format!(r#"{}, requests: [(name: "wish", {request})]"#, SPONGE.replace("NEED", need)))
}

fn gadget(need: &str, request: &str) -> Outcome {
    best_gadget(&sponge(need, request)).outcome
}

/// The predicates of the conditions that a method met.
fn met_by(outcome: &Outcome, method: Method) -> Vec<String> {
    let entries = outcome.trace.iter().filter(|entry| entry.method == method);
    sorted(entries.filter_map(|entry| entry.condition.as_ref()).map(|met| &met.predicate))
}

#[track_caller]
fn refusal(need: &str, request: &str) -> String {
    let world = sponge(need, request);
    let invention = invent(&world, &world.requests[0], 1);
    assert!(invention.candidates.is_empty(), "{}", invention.candidates[0].outcome.description);
    invention.explanation()
}

#[test]
fn a1_copies_the_persons_step_and_a2_retypes_the_devices() {
    let outcome = gadget(DRY, CHEER_UP);
    assert_eq!(methods(&outcome), ["absorb A2", "hold A1", "let-go closure"]);
    assert!(outcome.analogies().any(|analogy| analogy.from == "water" && analogy.to == "gloom"));
}

#[test]
fn a3_swaps_a_persons_step_for_a_similar_action() {
    let world = world(
        r#"types: [
          (name: "person", person: true), (name: "straw"),
          (name: "juice", attributes: ["flowing", "nourishing", "wet"]), (name: "lore", attributes: ["flowing", "nourishing", "old"]),
        ],
        objects: [(name: "ann", is: "person"), (name: "lore", is: "lore")],
        predicates: [
          (name: "near", params: ["?who: person", "?x"]),
          (name: "drank", params: ["?who: person", "?x: juice"], signature: ["contain(?who, ?x)"]),
          (name: "knows", params: ["?who: person", "?x: lore"], signature: ["contain(?who, ?x)"]),
        ],
        actions: [
          (name: "draw-up", params: ["?straw: straw", "?who: person", "?x: juice"], actor: "?straw", gives: ["near(?who, ?x)"]),
          (name: "swallow", params: ["?who: person", "?x: juice"], actor: "?who", needs: ["near(?who, ?x)"], gives: ["drank(?who, ?x)"], signature: ["contain(?who, ?x)"]),
          (name: "learn", params: ["?who: person", "?x: lore"], actor: "?who", needs: ["near(?who, ?x)"], gives: ["knows(?who, ?x)"], signature: ["contain(?who, ?x)"]),
        ],
        frames: [(name: "straw", cast: ["?straw: straw", "?who: person", "?x: juice"], device: "?straw", plot: (
          goal: ["drank(?who, ?x)"],
          steps: [(id: "s1", do: "draw-up(?straw, ?who, ?x)"), (id: "s2", do: "swallow(?who, ?x)")],
          links: [("s1", "s2", "near(?who, ?x)"), ("s2", "goal", "drank(?who, ?x)")],
        ))],
        requests: [(name: "wish", goals: ["knows(ann, lore)"])]"#,
    );
    assert_eq!(methods(&best_gadget(&world).outcome), ["draw-up A2", "learn A3"]);
}

#[test]
fn a4_adds_a_known_action_and_i3_assumes_what_it_needs() {
    let outcome = gadget(DRY, r#"goals: ["not on(gloom, bob)", "cheerful(bob)"], given: ["on(gloom, bob)"]"#);
    assert_eq!(met_by(&outcome, Method::A4), ["cheerful"]);
    assert_eq!(met_by(&outcome, Method::I3), ["awake"]);
    assert!(outcome.plot.initial.contains(&condition("awake(bob)")));
    assert!(outcome.description.contains("own magic"), "{}", outcome.description);
}

#[test]
fn i1_assumes_what_the_prototype_assumes() {
    assert_eq!(met_by(&gadget(DRY, CHEER_UP), Method::I1), ["dry"]);
}

#[test]
fn i2_assumes_the_same_of_something_retyped() {
    let candidate = best_gadget(&sponge("runny(?x)", CHEER_UP));
    assert_eq!(met_by(&candidate.outcome, Method::I2), ["runny"]);
    assert_eq!(sorted(&candidate.assumes), ["runny(gloom)"]);
}

#[test]
fn r1_links_to_a_given_fact_and_r2_to_a_step_already_there() {
    let outcome = gadget(DRY, CHEER_UP);
    assert_eq!(met_by(&outcome, Method::R1), ["on"]);
    assert_eq!(met_by(&outcome, Method::R2), ["holding"]);
}

#[test]
fn r3_retypes_a_step_already_there_to_meet_a_second_goal() {
    let world = world(
        r#"types: [
          (name: "stove"), (name: "rock", attributes: ["hard"]),
          (name: "ice", attributes: ["cold", "stiff", "wet"]), (name: "heart", attributes: ["cold", "stiff", "alive"]),
          (name: "room", attributes: ["roomy", "shared", "walled"]), (name: "mood", attributes: ["roomy", "shared", "felt"]),
        ],
        objects: [(name: "heart", is: "heart"), (name: "mood", is: "mood")],
        predicates: [(name: "melted", params: ["?x"]), (name: "warm", params: ["?x"])],
        actions: [(name: "glow", params: ["?stove: stove", "?x: ice", "?y: room"], actor: "?stove", gives: ["melted(?x)", "warm(?y)"])],
        frames: [(name: "stove", cast: ["?stove: stove", "?x: ice", "?y: room"], device: "?stove", plot: (
          goal: ["melted(?x)", "warm(?y)"],
          steps: [(id: "s1", do: "glow(?stove, ?x, ?y)")],
          links: [("s1", "goal", "melted(?x)"), ("s1", "goal", "warm(?y)")],
        ))],
        requests: [(name: "wish", goals: ["melted(heart)", "warm(mood)"])]"#,
    );
    let outcome = best_gadget(&world).outcome;
    assert_eq!(methods(&outcome), ["glow A2"]);
    assert!(uses(&outcome, Method::R3));
}

#[test]
fn power_waives_a_need_that_the_givens_deny() {
    let outcome =
        gadget("in-reach(?y)", r#"goals: ["not on(puddle, bob)"], given: ["on(puddle, bob)", "not in-reach(bob)"]"#);
    assert_eq!(met_by(&outcome, Method::Power), ["in-reach"]);
    assert_eq!(sorted(outcome.plot.steps.iter().flat_map(|step| &step.waived)), ["in-reach(bob)"]);
}

#[test]
fn a_denied_need_that_is_not_waivable_stops_the_gadget_until_the_author_relaxes_it() {
    let mut world =
        sponge("runny(?x)", r#"goals: ["not on(gloom, bob)"], given: ["on(gloom, bob)", "not runny(gloom)"]"#);
    let invention = invent(&world, &world.requests[0], 1);
    assert!(invention.candidates.is_empty());
    let need = invention.attempts[0].stuck_on.clone().unwrap();
    assert!(need.covers(&condition("runny(gloom)")), "{need}");
    world.requests[0].relax.push(need);
    assert_eq!(met_by(&best_gadget(&world).outcome, Method::Relax), ["runny"]);
}

#[test]
fn reverse_runs_the_devices_step_backwards() {
    let outcome = gadget(DRY, r#"goals: ["on(gloom, bob)"], given: ["not on(gloom, bob)"]"#);
    assert_eq!(met_by(&outcome, Method::Reverse), ["on"]);
}

#[test]
fn a_closure_follows_the_use() {
    let candidate = best_gadget(&sponge(DRY, CHEER_UP));
    assert!(is_before(&candidate.world, &candidate.outcome, "absorb", "let-go"));
    let summary = candidate.world.action(&candidate.world.gadgets[0].action).unwrap();
    assert!(summary.gives.iter().all(|effect| !effect.holds), "{:?}", summary.gives);
}

#[test]
fn the_ordinary_object_is_not_passed_off_as_a_gadget() {
    let why = refusal(DRY, r#"goals: ["not on(puddle, bob)"], given: ["on(puddle, bob)"]"#);
    assert!(why.contains("ordinary sponge"), "{why}");
}

#[test]
fn with_no_analogy_it_says_what_the_type_lacks() {
    let why = refusal(DRY, r#"goals: ["not on(pebble, bob)"], given: ["on(pebble, bob)"]"#);
    assert!(why.contains("`stone` were") && why.contains("clinging"), "{why}");
}

#[test]
fn the_author_can_pin_an_analogy() {
    let outcome =
        gadget(DRY, r#"goals: ["not on(pebble, bob)"], given: ["on(pebble, bob)"], pin: [("water", "stone")]"#);
    assert_eq!(met_by(&outcome, Method::A2), ["on"]);
}

#[test]
fn the_author_can_rule_out_an_analogy_a_prototype_or_an_assumption() {
    for ban in [r#"forbid: [("water", "gloom")]"#, r#"exclude: ["sponge"]"#, r#"never_assume: ["dry(?anything)"]"#] {
        assert!(refusal(DRY, &format!("{CHEER_UP}, {ban}")).starts_with("No everyday object"), "{ban}");
    }
}
