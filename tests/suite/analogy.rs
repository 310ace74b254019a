//! The textbook analogies, from networks that do not name them.

use questwright::analogy::Network;
use questwright::samples;
use questwright::world::Index;

use crate::support::{sample, sorted, world};

fn mapping(types: &str, from: &str, to: &str) -> Vec<String> {
    let world = world(&format!("types: [{types}]"));
    sorted(Network::new(&Index::new(&world)).mapping(from, to).iter().map(|(from, to)| format!("{from} ~ {to}")))
}

#[test]
fn the_solar_system_maps_to_the_atom() {
    let types = r#"
        (name: "solar-system", relations: [("has-part", "sun"), ("has-part", "planet")]),
        (name: "sun", attributes: ["massive", "hot", "yellow"], relations: [("exerts", "gravity")]),
        (name: "planet", attributes: ["rocky"], relations: [("revolves-around", "sun")]),
        (name: "gravity", attributes: ["attractive", "weak"]),
        (name: "atom", relations: [("has-part", "electron"), ("has-part", "nucleus")]),
        (name: "electron", attributes: ["negative"], relations: [("revolves-around", "nucleus")]),
        (name: "nucleus", attributes: ["massive", "positive"], relations: [("exerts", "charge")]),
        (name: "charge", attributes: ["attractive", "strong"]),
    "#;
    assert_eq!(
        mapping(types, "solar-system", "atom"),
        ["gravity ~ charge", "planet ~ electron", "solar-system ~ atom", "sun ~ nucleus"]
    );
}

#[test]
fn water_flow_maps_to_heat_flow() {
    let types = r#"
        (name: "water", attributes: ["wet"], relations: [("leaves", "beaker"), ("enters", "vial"), ("moves-along", "pipe"), ("driven-by", "pressure")]),
        (name: "beaker", attributes: ["large", "glass"], relations: [("has-much", "pressure")]),
        (name: "vial", attributes: ["small", "glass"], relations: [("has-little", "pressure")]),
        (name: "pipe", attributes: ["long", "hollow"]),
        (name: "pressure", attributes: ["measurable"]),
        (name: "heat", attributes: ["unseen"], relations: [("driven-by", "temperature"), ("moves-along", "bar"), ("enters", "ice-cube"), ("leaves", "coffee")]),
        (name: "coffee", attributes: ["wet", "brown"], relations: [("has-much", "temperature")]),
        (name: "ice-cube", attributes: ["small", "frozen"], relations: [("has-little", "temperature")]),
        (name: "bar", attributes: ["long", "silver"]),
        (name: "temperature", attributes: ["measurable"]),
    "#;
    assert_eq!(
        mapping(types, "water", "heat"),
        ["beaker ~ coffee", "pipe ~ bar", "pressure ~ temperature", "vial ~ ice-cube", "water ~ heat"]
    );
}

#[test]
fn the_surgeon_maps_to_the_butcher() {
    let types = r#"
        (name: "surgeon", attributes: ["educated"], relations: [("controls", "scalpel"), ("controls", "theatre"), ("affects", "patient")]),
        (name: "scalpel", attributes: ["sharp", "small"]),
        (name: "theatre", attributes: ["tiled", "sterile"]),
        (name: "patient", attributes: ["fleshy", "alive"]),
        (name: "butcher", attributes: ["burly"], relations: [("controls", "abattoir"), ("controls", "cleaver"), ("affects", "carcass")]),
        (name: "cleaver", attributes: ["sharp", "heavy"]),
        (name: "abattoir", attributes: ["tiled", "smelly"]),
        (name: "carcass", attributes: ["fleshy", "dead"]),
    "#;
    assert_eq!(
        mapping(types, "surgeon", "butcher"),
        ["patient ~ carcass", "scalpel ~ cleaver", "surgeon ~ butcher", "theatre ~ abattoir"]
    );
}

#[test]
fn a_score_comes_with_its_evidence() {
    let world = sample("flu_phone");
    let mut network = Network::new(&Index::new(&world));
    let similarity = network.explain("voice", "virus");
    for shared in ["invisible", "transient", "travels through air"] {
        assert!(similarity.evidence.contains(shared), "{}", similarity.evidence);
    }
    assert!(similarity.score > network.score("liquid", "virus"));
}

#[test]
fn an_attribute_that_nearly_everything_has_counts_for_little() {
    let others: String = ('a'..='h').map(|name| format!(r#"(name: "{name}", attributes: ["solid"]),"#)).collect();
    let world = world(&format!(
        r#"types: [{others} (name: "lamp", attributes: ["solid", "glowing"]), (name: "wisp", attributes: ["glowing"])]"#
    ));
    let mut network = Network::new(&Index::new(&world));
    assert!(network.score("lamp", "wisp") > 2.0 * network.score("lamp", "a"));
}

#[test]
fn scores_are_symmetric_and_lie_between_nought_and_one() {
    let library = samples::library();
    let (mut network, mut rng) = (Network::new(&Index::new(library)), fastrand::Rng::with_seed(2));
    for _ in 0..200 {
        let [a, b] = [(); 2].map(|()| &library.types[rng.usize(..library.types.len())].name);
        let score = network.score(a, b);
        assert!((0.0..=1.0).contains(&score) && (score < 1.0) == (a != b), "{a} ~ {b}: {score}");
        assert_eq!(score, network.score(b, a));
    }
}
