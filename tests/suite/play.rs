//! Playtests of a finished plan, free play of its world, and getting stuck.

use questwright::jobs::{self, Game, Playtest, Turn};
use questwright::world::{Index, World};

use crate::support::{condition, edited, sample, sorted, texts, whole_plot, world};

fn playtest(world: &World) -> Playtest {
    Playtest::new(&Index::new(world), &whole_plot(world))
}

fn open(play: &Playtest) -> Vec<String> {
    texts(play.open().into_iter().map(|at| &play.step(at).id))
}

fn done(play: &Playtest) -> Vec<String> {
    sorted(play.history().map(|(step, _)| &step.id))
}

#[test]
fn the_player_takes_their_own_steps_and_others_act_when_ready() {
    let world = sample("witch_hunt");
    let (mut play, mut taken) = (playtest(&world), Vec::new());
    while let Some(&at) = play.open().first() {
        taken.extend(open(&play));
        assert!(play.take(at));
    }
    assert_eq!(taken, ["s3", "s4", "s5", "s6", "s10", "s12", "s13", "s14"]);
    assert!(play.is_over());
    assert!(world.storylines[0].plot.goal.iter().all(|goal| play.facts().contains(goal)));
    assert!(!play.facts().contains(&condition("at(hero, castle)")));
}

#[test]
fn a_locked_step_says_why_and_cannot_be_taken() {
    let world = sample("witch_hunt");
    let mut play = playtest(&world);
    let drench = play.locked()[0];
    assert_eq!(
        play.why_locked(&Index::new(&world), drench, &play.facts()),
        "It needs that the hero has a bucket of water. It waits for “The hero fetches a bucket of water”."
    );
    assert!(!play.take(drench) && !play.take(usize::MAX) && !play.can_go_back());
}

#[test]
fn starting_from_a_step_plays_what_it_needs_and_going_back_undoes_what_followed_too() {
    let mut play = playtest(&sample("witch_hunt"));
    play.start_from(&"s6".into());
    assert_eq!(open(&play), ["s6"]);
    let before = (done(&play), play.facts());
    assert!(play.take(play.open()[0]));
    assert!(play.facts().contains(&condition("trusts(king, hero)")));
    play.go_back();
    assert_eq!((done(&play), play.facts()), before);
}

const GATE: &str = r#"
    types: [(name: "person", person: true)],
    objects: [(name: "hero", is: "person", player: true), (name: "guard", is: "person")],
    facts: ["coin", "sword"],
    actions: [
      (name: "bribe", actor: "hero", needs: ["coin"], gives: ["paid", "not coin"]),
      (name: "stand-aside", actor: "guard", needs: ["paid"], gives: ["past"]),
      (name: "fight", actor: "hero", needs: ["sword"], gives: ["past"]),
      (name: "drink", actor: "hero", needs: ["coin"], gives: ["not coin"]),
      (name: "get-past", abstract: true, gives: ["past"]),
    ],
    recipes: [
      (name: "by-coin", for: "get-past", plot: (steps: [(id: "s1", do: "bribe"), (id: "s2", do: "stand-aside")], links: [("s1", "s2", "paid"), ("s2", "goal", "past")])),
      (name: "by-force", for: "get-past", plot: (steps: [(id: "s1", do: "fight")], links: [("s1", "goal", "past")])),
    ],
    quests: [(name: "gate", do: "get-past")],
    storylines: [(name: "main", plot: (goal: ["quest-complete(gate)"]))]"#;

#[test]
fn in_free_play_a_quest_completes_by_whichever_recipe_is_followed() {
    let world = world(GATE);
    let plot = whole_plot(&world);
    let game = Game::start(&world, &plot).finish().unwrap();
    let start = game.first_turn();
    let choices = game.choices(&start);
    assert_eq!(sorted(choices.iter().map(|step| &step.call.name)), ["bribe", "drink", "fight"]);
    let take =
        |turn: &Turn, action: &str| game.take(turn, choices.iter().find(|step| step.call.name == action).unwrap());
    let [bribed, fought, drunk] = ["bribe", "fight", "drink"].map(|action| take(&start, action).unwrap());
    assert_eq!(texts(bribed.happened.iter().map(|step| &step.call.name)), ["bribe", "stand-aside", "get-past"]);
    assert!(game.is_ending(&bribed) && game.is_ending(&fought) && !game.is_ending(&drunk));
    assert!(!game.facts(&drunk).contains(&condition("coin")));
    assert!(take(&drunk, "bribe").is_none());
}

#[test]
fn the_player_is_stuck_only_when_every_way_is_lost() {
    let stuck = |world: &World, effort| jobs::stuck(world, &whole_plot(world), effort).finish();
    assert_eq!(stuck(&world(GATE), jobs::STUCK_EFFORT).can_get_stuck, Some(false));
    assert_eq!(stuck(&sample("witch_hunt"), 0).can_get_stuck, None, "a search cut short proves nothing");
    let unarmed = stuck(&world(&edited(GATE, r#"["coin", "sword"]"#, r#"["coin"]"#)), jobs::STUCK_EFFORT);
    assert_eq!(unarmed.can_get_stuck, Some(true));
    assert_eq!(texts(unarmed.route.iter().map(|step| &step.call.name)), ["drink"]);
}
