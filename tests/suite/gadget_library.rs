//! What must hold of the gadget for every request in the library of everyday objects.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use questwright::gadget::Candidate;
use questwright::samples;
use questwright::world::{Condition, GOAL, Graph, Index, Method, Name, Param};

use crate::support::{assert_no_errors, invent, uses};

static GADGETS: LazyLock<Vec<Candidate>> = LazyLock::new(|| {
    let library = samples::library();
    library.requests.iter().flat_map(|request| invent(library, request, 1).candidates).collect()
});

#[test]
fn every_request_gives_a_sound_gadget_from_a_wide_choice_of_prototypes() {
    assert!(samples::library().requests.len() >= 40);
    assert_eq!(GADGETS.len(), samples::library().requests.len());
    let prototypes: BTreeSet<&Name> = GADGETS.iter().map(|gadget| &gadget.outcome.prototypes[0]).collect();
    assert!(prototypes.len() >= 20, "{prototypes:?}");
}

#[test]
fn all_eleven_repairs_are_used() {
    use Method::{A1, A2, A3, A4, I1, I2, I3, Power, R1, R2, R3};
    for method in [A1, A2, A3, A4, I1, I2, I3, R1, R2, R3, Power] {
        assert!(GADGETS.iter().any(|gadget| uses(&gadget.outcome, method)), "no request uses {method}");
    }
}

#[test]
fn the_mapping_of_types_is_one_to_one() {
    for Candidate { outcome, world, .. } in GADGETS.iter().filter(|gadget| gadget.outcome.prototypes.len() == 1) {
        let index = Index::new(world);
        let is_type = |name: &Name| index.type_named(name).is_some();
        let pairs = outcome.analogies().map(|analogy| (&analogy.from, &analogy.to));
        let pairs: Vec<_> = pairs.filter(|&(from, to)| is_type(from) && is_type(to)).collect();
        for first in &pairs {
            assert!(pairs.iter().all(|second| (first.0 == second.0) == (first.1 == second.1)), "{pairs:?}");
        }
    }
}

#[test]
fn no_persons_action_is_retyped() {
    for Candidate { outcome, world, .. } in GADGETS.iter() {
        let index = Index::new(world);
        for step in &outcome.plot.steps {
            let action = index.action(&step.call.name).unwrap();
            let actor = action.actor.as_ref().and_then(|actor| index.type_of(actor, &action.params));
            if actor.is_some_and(|kind| index.is_person(kind)) {
                let fits = |(arg, slot): (&Name, &Param)| {
                    index.object(arg).is_none_or(|object| index.is_a(&object.kind, &slot.kind))
                };
                assert!(step.bent.is_none() && step.method != Some(Method::A2), "{}: {}", outcome.name, step.call);
                assert!(step.call.args.iter().zip(&action.params).all(fits), "{}: {}", outcome.name, step.call);
            }
        }
    }
}

#[test]
fn no_step_is_projected_twice() {
    use Method::{A1, A2, A3, Closure, Reverse};
    for Candidate { outcome, .. } in GADGETS.iter() {
        let projections = outcome.trace.iter().filter(|entry| matches!(entry.method, A1 | A2 | A3 | Reverse | Closure));
        let sources: Vec<_> = projections.filter_map(|entry| entry.source.as_ref()).collect();
        assert!(!sources.is_empty(), "{}", outcome.name);
        assert_eq!(sources.iter().collect::<BTreeSet<_>>().len(), sources.len(), "{}: {sources:?}", outcome.name);
    }
}

fn apply(known: &mut BTreeSet<Condition>, effects: &[Condition]) {
    for effect in effects {
        known.remove(&effect.negated());
        known.insert(effect.clone());
    }
}

#[test]
fn the_summary_action_does_what_playing_the_frame_does_in_any_order() {
    let mut rng = fastrand::Rng::with_seed(4);
    for Candidate { outcome, world, .. } in GADGETS.iter() {
        let plot = &world.frame(&outcome.name).unwrap().plot;
        let summary = world.action(&world.gadget(&outcome.name).unwrap().action).unwrap();
        let start: BTreeSet<Condition> = plot.initial.iter().cloned().collect();
        let mut summed_up = start.clone();
        apply(&mut summed_up, &summary.gives);
        let mut promised = plot.links.iter().filter(|link| link.to == GOAL);
        assert!(promised.all(|link| summed_up.contains(&link.condition)), "{}", outcome.name);
        let graph = Graph::new(&Index::new(world), plot);
        let precedence = graph.precedence();
        for _ in 0..10 {
            let (mut left, mut known) = (graph.sequence(), start.clone());
            while !left.is_empty() {
                rng.shuffle(&mut left);
                let is_ready =
                    |&step: &usize| left.iter().all(|&other| other == step || !precedence.is_before(other, step));
                let next = left.iter().position(is_ready).unwrap();
                apply(&mut known, &graph.gives[left.swap_remove(next)]);
            }
            assert_eq!(known, summed_up, "{}", outcome.name);
        }
    }
}

#[test]
fn keeping_the_gadgets_leaves_the_library_free_of_errors() {
    let mut world = samples::library().clone();
    for gadget in GADGETS.iter().step_by(4) {
        gadget.keep(&mut world);
    }
    assert_eq!(world.gadgets.len(), GADGETS.len().div_ceil(4));
    assert_no_errors(&world);
}
