//! What both planners offer beyond one answer: alternatives, detours, variants, and work in small budgets.

use questwright::adapt::{self, Settings};
use questwright::search::Search;
use questwright::world::{Condition, Method, Outcome, Profile};
use questwright::{gadget, jobs};

use crate::support::{adapt_with, adapted, assert_sound, best_gadget, methods, played, sample, sorted, world};

const GATE: &str = r#"
    actions: [(name: "fight", gives: ["past"]), (name: "earn", gives: ["coin"]), (name: "bribe", needs: ["coin"], gives: ["past"])],
    storylines: [(name: "main", plot: (goal: ["past"]))]"#;

#[test]
fn alternatives_differ_in_plot_and_the_best_comes_first() {
    let world = world(GATE);
    let results = adapt_with(&world, &Profile::default(), Settings { top: 5, ..Settings::default() }).unwrap();
    let plots: Vec<String> = results.iter().map(|result| played(&world, &result.outcome).join(" ")).collect();
    assert_eq!(plots, ["fight", "earn bribe"]);
}

#[test]
fn an_alternative_without_a_dead_end_beats_one_with() {
    let world = sample("witch_hunt");
    let results = adapt_with(&world, &world.profiles[0], Settings { top: 2, ..Settings::default() }).unwrap();
    let digs = results.iter().map(|result| played(&world, &result.outcome).iter().any(|action| action == "dig-out"));
    assert_eq!(digs.collect::<Vec<_>>(), [false, true]);
}

#[test]
fn a_storylines_detour_takes_the_other_option() {
    let (world, profile) = (world(GATE), Profile::default());
    for uses_scout in [true, false] {
        let settings = Settings { uses_scout, ..Settings::default() };
        let first = adapt_with(&world, &profile, settings.clone()).unwrap().remove(0);
        assert_eq!(played(&world, &first.outcome), ["fight"]);
        let entry = first.outcome.trace.iter().position(|entry| entry.method == Method::Add).unwrap();
        assert_eq!(first.outcome.trace[entry].others.len(), 1);
        let other = adapt_with(&world, &profile, Settings { detour: first.detour(entry, 0), ..settings }).unwrap();
        assert_eq!(played(&world, &other[0].outcome), ["earn", "bribe"]);
    }
}

#[test]
fn a_gadgets_detour_keeps_the_earlier_decisions_and_takes_the_other_option() {
    let world = sample("flu_phone");
    let first = best_gadget(&world);
    let trace = &first.outcome.trace;
    let is_the_cough = |met: &Condition| met.predicate == "inside";
    let entry = trace.iter().position(|entry| entry.condition.as_ref().is_some_and(is_the_cough)).unwrap();
    let other = trace[entry].others.iter().position(|(_, option)| option.contains("runny nose")).unwrap();
    let settings = gadget::Settings { top: 1, detour: first.detour(entry, other) };
    let second = gadget::generate(&world, None, &world.requests[0], settings).finish().candidates.remove(0);
    assert_sound(&second.world, &second.outcome);
    let steps = methods(&second.outcome).join(", ");
    assert!(steps.contains("smear") && !steps.contains("cough-into"), "{steps}");
    let earlier = |outcome: &Outcome| outcome.trace[..entry].iter().map(|entry| entry.method).collect::<Vec<_>>();
    assert_eq!(earlier(&second.outcome), earlier(&first.outcome));
}

fn in_small_budgets<T>(mut search: Search<'_, T>) -> T {
    assert!(search.advance(1).is_none(), "it did not pause");
    loop {
        if let Some(result) = search.advance(7) {
            return result;
        }
    }
}

#[test]
fn a_search_advanced_in_small_budgets_gives_the_same_result() {
    let world = sample("witch_hunt");
    let search = adapt::adapt(&world, &world.storylines[0], &world.profiles[0], Settings::default());
    assert_eq!(in_small_budgets(search).unwrap()[0].outcome, adapted(&world, true));

    let world = sample("cloud_truck");
    let search = gadget::generate(&world, None, &world.requests[0], gadget::Settings::default());
    assert_eq!(in_small_budgets(search).candidates[0].outcome, best_gadget(&world).outcome);
}

#[test]
fn variants_cover_every_set_of_quests_or_a_seeded_sample() {
    let world = sample("witch_hunt");
    let variants = |most| jobs::variants(&world, &world.storylines[0], most, |_, _| true);
    let all = variants(8);
    assert_eq!(all.len(), 8);
    for variant in &all {
        let outcome = &variant.result.as_ref().unwrap().outcome;
        assert_sound(&world, outcome);
        assert_eq!(sorted(outcome.plot.quests()), sorted(&variant.quests));
    }
    assert!(jobs::leverage(&world, &all).starts_with("Of all 8 sets of quests, 8 work."));
    let some = || variants(3).into_iter().map(|variant| variant.quests).collect::<Vec<_>>();
    assert_eq!((some().len(), some()), (3, some()));
    assert!(jobs::variants(&world, &world.storylines[0], 8, |_, _| false).is_empty());
}
