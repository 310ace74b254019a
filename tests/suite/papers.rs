//! The published examples, and evidence that they come from the algorithms.

use questwright::adapt::{Settings, Verdict};
use questwright::formats::{pddl, read_world};
use questwright::world::{ChangeKind, Index, Item, Kind, Method, Name, Outcome, Plot, Profile, World};
use questwright::{check, jobs, samples};

use crate::support::{
    adapt_with, adapted, assert_no_errors, assert_sound, best_gadget, both_ways, changed, condition, edited, invent,
    is_before, methods, played, sample, sample_text, sorted, texts, uses, whole_plot,
};

#[test]
fn every_sample_is_free_of_errors() {
    for sample in samples::ALL {
        assert_no_errors(&sample.world());
    }
}

#[test]
fn the_flu_phone_has_the_papers_eight_actions_by_the_papers_methods() {
    let candidate = best_gadget(&sample("flu_phone"));
    let (world, outcome) = (&candidate.world, &candidate.outcome);
    assert_eq!(outcome.prototypes, ["toy-phone"]);
    assert_eq!(
        methods(outcome),
        [
            "become-infected A3",
            "cough-into A3",
            "hold A1",
            "hold A1",
            "let-go closure",
            "let-go closure",
            "self-cure A4",
            "transmit A2"
        ]
    );
    assert!(is_before(world, outcome, "cough-into", "self-cure"));
    let transmit = outcome.plot.steps.iter().find(|step| step.call.name == "transmit").unwrap();
    assert_eq!(transmit.call.args[1..3], ["nobita", "bully"]);
    assert_eq!(texts(&outcome.plot.initial), ["infected-by(nobita, virus)"]);
    assert!(outcome.analogies().any(|analogy| analogy.from == "voice" && analogy.to == "virus"));
    assert_eq!(check::outcome(&Index::new(world), outcome), []);
}

#[test]
fn the_phones_decoys_work_but_lose() {
    let world = sample("flu_phone");
    let invention = invent(&world, &world.requests[0], 3);
    let ranking = texts(invention.candidates.iter().map(|candidate| &candidate.outcome.prototypes[0]));
    assert_eq!(ranking, ["toy-phone", "drinking-straw", "message-tube"]);
}

#[test]
fn without_what_voice_and_virus_share_the_phone_is_not_found() {
    let shared =
        r#""invisible", "transient", "harmful"], relations: [("travels-through", "air"), ("comes-from", "person")]"#;
    let world = read_world(&edited(sample_text("flu_phone"), shared, r#""harmful"]"#)).unwrap();
    let invention = invent(&world, &world.requests[0], 5);
    assert!(invention.candidates.is_empty(), "{}", invention.candidates[0].outcome.description);
}

#[test]
fn the_witch_hunt_has_the_papers_outcome() {
    let world = sample("witch_hunt");
    for outcome in both_ways(&world) {
        assert_eq!(changed(&outcome, ChangeKind::Kept), ["s1", "s2", "s3", "s4", "s5", "s6", "s7"]);
        assert_eq!(changed(&outcome, ChangeKind::Removed), ["s10", "s11", "s12", "s13", "s14", "s8", "s9"]);
        let added = outcome.plot.steps.iter().filter(|step| outcome.start.step(&step.id).is_none());
        assert_eq!(
            sorted(added.map(|step| &step.call)),
            [
                "escape-cave(hero, cave, treasure)",
                "get-locked-in(hero, cave)",
                "go(hero, castle, cave)",
                "solve-puzzle(hero, cave)",
                "take-hoard(hero, treasure, cave)",
                "tell-of-cave(king, hero, cave, witch-hunt)",
            ]
        );
        assert_eq!(outcome.plot.step("s7").unwrap().recipe.as_deref(), Some("royal-secret"));
        let telling = outcome.plot.steps.iter().find(|step| step.call.name == "tell-of-cave").unwrap();
        assert_eq!(telling.parents, ["s7"]);
        assert!(outcome.plot.links.iter().any(|link| link.from == "s6" && link.to == telling.id));
        assert!(uses(&outcome, Method::Feed));
        assert_eq!(outcome.plot.step("s6").unwrap().writing, world.storylines[0].plot.step("s6").unwrap().writing);
        assert_eq!(check::outcome(&Index::new(&world), &outcome), []);
    }
}

#[test]
fn the_witch_hunt_comes_back_as_it_was_when_nothing_is_asked() {
    let world = World { profiles: Vec::new(), ..sample("witch_hunt") };
    for mut outcome in both_ways(&world) {
        outcome.plot.steps.iter_mut().for_each(|step| step.method = None);
        assert_eq!(Plot { initial: Vec::new(), ..outcome.plot }, world.storylines[0].plot);
        assert!(outcome.trace.is_empty());
    }
}

#[test]
fn the_cloud_truck_merges_an_airplane_in() {
    let mut world = sample("cloud_truck");
    let merged = best_gadget(&world);
    assert_eq!(merged.outcome.prototypes, ["garbage-truck", "airplane"]);
    assert_eq!(played(&merged.world, &merged.outcome), ["take-off", "fly", "load", "touch-down", "unload"]);
    assert_eq!(merged.world.types.last().unwrap().parents, ["garbage-truck", "airplane"]);
    let in_the_sky = condition("at(?anything, sky)");
    assert!(!merged.assumes.iter().any(|fact| in_the_sky.covers(fact)));

    world.requests[0].unmet.clear();
    let alone = best_gadget(&world);
    assert_eq!(alone.outcome.prototypes, ["garbage-truck"]);
    assert!(alone.assumes.iter().any(|fact| in_the_sky.covers(fact)));
}

#[test]
fn the_picnic_is_impossible_until_a_gadget_is_invented() {
    let (world, profile) = (sample("cloud_truck"), Profile::default());
    let failure = adapt_with(&world, &profile, Settings::default()).unwrap_err();
    assert_eq!(failure.verdict, Verdict::Impossible);
    assert_eq!(failure.missing.last(), Some(&condition("not at(rain-cloud, sky)")));

    let search = jobs::adapt_inventing(&world, samples::library, &world.storylines[0], &profile, Settings::default());
    let invented = search.finish().unwrap();
    let outcome = &invented.results[0].outcome;
    assert_sound(&invented.world, outcome);
    assert_no_errors(&invented.world);
    assert_eq!(outcome.prototypes, ["garbage-truck", "airplane"]);
    assert_eq!((outcome.plot.steps.len(), outcome.share_kept()), (6, 1.0));
    assert!(is_before(&invented.world, outcome, &invented.world.gadgets[0].action, "have-picnic"));
}

#[test]
fn the_witch_hunts_plan_fits_its_own_pddl_export() {
    let world = sample("witch_hunt");
    let (index, plot) = (Index::new(&world), whole_plot(&world));
    let (domain, problem) = (pddl::write_domain(&index), pddl::write_problem(&index, &plot));
    let imported = pddl::import(&domain, &problem, Some(&pddl::write_plan(&index, &plot))).unwrap().world;
    assert_eq!(imported.storylines[0].plot.steps.len(), 10);
    assert!(check::world(&imported).iter().all(|problem| !problem.fault.breaks_plan()));
}

/// The same world in meaningless words, whose alphabetical order is new too.
fn disguised(world: &World) -> World {
    let disguise = |name: &str| Name::from(name.bytes().rev().map(|byte| format!("q{byte}")).collect::<String>());
    let mut renamed = world.clone();
    for &kind in Kind::ALL {
        for name in world.names(kind) {
            renamed.rename(&Item::new(kind, name.clone()), &disguise(name));
        }
    }
    for kind in &mut renamed.types {
        let labels = kind.relations.iter_mut().map(|(label, _)| label);
        kind.attributes.iter_mut().chain(labels).for_each(|word| *word = disguise(word));
    }
    assert_no_errors(&renamed);
    renamed
}

/// A plan with each of the world's names replaced by its place in the world.
fn shape(world: &World, outcome: &Outcome) -> Vec<String> {
    let place = |kind, name: &Name| world.names(kind).iter().position(|known| *known == name);
    let steps = outcome.plot.steps.iter().map(|step| {
        let args: Vec<_> = step.call.args.iter().map(|arg| place(Kind::Object, arg)).collect();
        format!("{} {:?} {args:?} {:?}", step.id, place(Kind::Action, &step.call.name), step.method)
    });
    let links = outcome.plot.links.iter().map(|link| format!("{} {}", link.from, link.to));
    sorted(steps.chain(links))
}

#[test]
fn renaming_a_samples_words_gives_the_same_plan() {
    for name in ["flu_phone", "cloud_truck", "witch_hunt"] {
        let plan = |world: &World| {
            shape(world, &if world.requests.is_empty() { adapted(world, true) } else { best_gadget(world).outcome })
        };
        let world = sample(name);
        assert_eq!(plan(&disguised(&world)), plan(&world), "{name}");
    }
}
