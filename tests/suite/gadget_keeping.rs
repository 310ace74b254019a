//! A kept gadget, as storylines use it.

use questwright::adapt::{Settings, Verdict};
use questwright::formats::{read_world, write_world};
use questwright::world::{Index, Item, Kind, Name, Outcome, Plot, Profile, Storyline, World};
use questwright::{gadget, samples};

use crate::support::{
    adapt_with, adapted, assert_no_errors, assert_sound, best_gadget, condition, methods, sample, sorted, world,
};

/// The flu phone, in a story where the bully has the flu and only the gadget can pass it on.
fn with_flu_phone(goals: &[&str]) -> (World, Name) {
    let mut world = sample("flu_phone");
    let candidate = best_gadget(&world);
    world.actions.iter_mut().for_each(|action| action.scripted = true);
    let name = candidate.keep(&mut world);
    world.facts.push(condition("infected-by(bully, virus)"));
    let plot = Plot { goal: goals.iter().map(|goal| condition(goal)).collect(), ..Plot::default() };
    world.storylines.push(Storyline { name: "revenge".into(), plot, ..Storyline::default() });
    assert_no_errors(&world);
    (world, name)
}

#[test]
fn a_kept_gadget_survives_the_file_and_reads_back_as_the_same_plan() {
    let (world, name) = with_flu_phone(&[]);
    let reread = read_world(&write_world(&world)).unwrap();
    assert_eq!(reread, world);
    let stored = Outcome::stored(&Index::new(&reread), &Item::new(Kind::Gadget, name)).unwrap();
    let invented = best_gadget(&sample("flu_phone")).outcome;
    assert_eq!(methods(&stored), methods(&invented));
    assert_eq!(stored.plot.links, invented.plot.links);
}

#[test]
fn other_characters_can_use_it() {
    let (world, _) = with_flu_phone(&["infected-by(nobita, virus)"]);
    let outcome = adapted(&world, true);
    assert_eq!(outcome.plot.steps.len(), 1);
    assert_eq!(outcome.plot.steps[0].call.name, world.gadgets[0].action);
    assert_eq!(Index::new(&world).actor(&outcome.plot.steps[0]).as_deref(), Some("bully"));
    assert_eq!(outcome.prototypes, ["toy-phone"]);
}

#[test]
fn keeping_it_twice_gives_two_gadgets() {
    let mut world = sample("flu_phone");
    let candidate = best_gadget(&world);
    assert_ne!(candidate.keep(&mut world), candidate.keep(&mut world));
    assert_ne!(world.gadgets[0].action, world.gadgets[1].action);
    assert_no_errors(&world);
}

#[test]
fn a_single_use_gadget_cannot_pass_the_flu_there_and_back() {
    let there_and_back = ["infected-by(bully, virus)", "not holding(nobita, first-cup)"];
    let (mut world, name) = with_flu_phone(&there_and_back);
    // Only the phone's own use makes Nobita let go.
    world.facts.push(condition("holding(nobita, first-cup)"));
    assert_eq!(adapted(&world, true).plot.steps.len(), 2);
    gadget::set_single_use(&mut world, &name, true);
    assert_no_errors(&world);
    assert_eq!(adapt_with(&world, &Profile::default(), Settings::default()).unwrap_err().verdict, Verdict::Impossible);
    world.storylines[0].plot.goal = vec![condition("infected-by(nobita, virus)")];
    assert_eq!(adapted(&world, true).plot.steps.len(), 1);
    world.storylines[0].plot.goal = there_and_back.map(condition).to_vec();
    gadget::set_single_use(&mut world, &name, false);
    assert_eq!(adapted(&world, true).plot.steps.len(), 2);
}

#[test]
fn wearing_off_is_a_separate_action_that_undoes_the_wish() {
    let (mut world, name) = with_flu_phone(&[]);
    let before = world.clone();
    gadget::set_wears_off(&mut world, &name, true);
    assert_no_errors(&world);
    let action = world.action(world.gadgets[0].wears_off.as_ref().unwrap()).unwrap();
    assert_eq!(action.needs, world.frame(&name).unwrap().plot.goal);
    assert_eq!(sorted(action.gives.iter().map(|effect| effect.negated())), sorted(&action.needs));
    gadget::set_wears_off(&mut world, &name, false);
    assert_eq!(world, before);
}

#[test]
fn a_world_with_no_frames_draws_on_the_library_once_its_words_are_explained() {
    let mut world = world(
        r#"types: [(name: "folk", person: true)],
        objects: [(name: "hero", is: "folk", player: true), (name: "guard", is: "folk")],
        predicates: [(name: "spots", params: ["?who: folk", "?whom: folk"])],
        facts: ["spots(guard, hero)"],
        requests: [(name: "unseen", goals: ["not spots(guard, hero)"], given: ["spots(guard, hero)"])],
        storylines: [(name: "main", plot: (goal: ["not spots(guard, hero)"]))]"#,
    );
    let questions = gadget::questions(&world, samples::library(), &world.requests[0]);
    assert_eq!(questions.len(), 1);
    assert_eq!(questions[0].item, Item::new(Kind::Predicate, "spots"));
    assert!(questions[0].options.iter().any(|option| option == "sees"));

    world.predicates[0].like = Some("sees".into());
    let search = gadget::generate(&world, Some(samples::library), &world.requests[0], gadget::Settings::default());
    let candidate = search.finish().candidates.remove(0);
    assert_sound(&candidate.world, &candidate.outcome);
    candidate.keep(&mut world);
    assert_no_errors(&world);
    assert!(world.actions.len() < 15, "only what the gadget needs is copied in");
    assert_eq!(adapted(&world, true).prototypes, candidate.outcome.prototypes);
}
