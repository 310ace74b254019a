//! Reading and writing PDDL, HDDL and plans.

use questwright::check;
use questwright::formats::pddl::{self, Imported, Part};
use questwright::world::{Action, Index, Plot, World};

const HOUSE: &str = "(:types room key) (:constants hall - room)
    (:predicates (in ?r - room) (lit ?r - room) (held ?k - key) (fits ?k - key ?r - room) (calm))
    (:action walk :parameters (?from ?to - room)
      :precondition (and (in ?from) (not (= ?from ?to))) :effect (and (not (in ?from)) (in ?to)))
    (:action light :parameters (?r - room) :precondition (in ?r) :effect (lit ?r))";
const START: &str = "(:objects attic - room brass iron - key) (:init (in hall) (held iron) (fits iron attic))";

fn domain(body: &str) -> String {
    format!("(define (domain house) {body})")
}

fn problem(body: &str) -> String {
    format!("(define (problem evening) (:domain house) {body})")
}

fn imported(domain: &str, problem: &str, plan: Option<&str>) -> Imported {
    let imported = pddl::import(domain, problem, plan).unwrap();
    let errors: Vec<_> = check::world(&imported.world).into_iter().filter(|found| found.fault.is_error()).collect();
    assert!(errors.is_empty(), "{errors:?}");
    imported
}

fn house(more_domain: &str, more_problem: &str, plan: Option<&str>) -> World {
    imported(&domain(&format!("{HOUSE} {more_domain}")), &problem(&format!("{START} {more_problem}")), plan).world
}

fn joined<T: ToString>(items: &[T]) -> String {
    items.iter().map(T::to_string).collect::<Vec<_>>().join("; ")
}

/// Each action that `act` became, as "needs | rules | gives".
fn variants(world: &World) -> Vec<String> {
    let described = |a: &Action| format!("{} | {} | {}", joined(&a.needs), joined(&a.rules), joined(&a.gives));
    world.actions.iter().filter(|action| action.name.starts_with("act")).map(described).collect()
}

fn compiled(action: &str) -> Vec<String> {
    variants(&house(&format!("(:action act :parameters (?r - room) {action})"), "", None))
}

fn plot(world: &World) -> &Plot {
    &world.storylines[0].plot
}

fn calls(plot: &Plot) -> Vec<String> {
    plot.steps.iter().map(|step| step.call.to_string()).collect()
}

fn orderings(plot: &Plot) -> Vec<String> {
    plot.orderings.iter().map(|order| format!("{} < {}", order.before, order.after)).collect()
}

fn is_playable(world: &World) -> bool {
    check::world(world).iter().all(|found| !found.fault.breaks_plan())
}

/// The domain, the problem and the plan of the storyline.
fn written(world: &World) -> (String, String, String) {
    let index = Index::new(world);
    let whole = Plot { initial: world.starting_facts(plot(world)), ..plot(world).clone() };
    (pddl::write_domain(&index), pddl::write_problem(&index, &whole), pddl::write_plan(&index, &whole))
}

#[track_caller]
fn refused(texts: (&str, &str, Option<&str>), part: Part, cause: &str, place: &str) {
    let (found, error) = pddl::import(texts.0, texts.1, texts.2).unwrap_err();
    let text = match found {
        Part::Domain => texts.0,
        Part::Problem => texts.1,
        Part::Plan => texts.2.unwrap(),
    };
    assert_eq!(found, part, "{error}");
    assert!(error.is_error && error.message.contains(cause), "{error}");
    assert!(text[error.span.start..].starts_with(place), "{error:?}");
}

#[test]
fn plain_actions_keep_their_shape() {
    let world = house("", "(:goal (and (lit attic) (not (in hall))))", None);
    let walk = world.action("walk").unwrap();
    assert_eq!(joined(&walk.params), "?from: room; ?to: room");
    assert_eq!(joined(&walk.rules), "?from != ?to");
    assert_eq!(joined(&walk.gives), "not in(?from); in(?to)");
    assert_eq!((walk.source.clone(), walk.cost, world.version), (None, None, 1));
    assert_eq!(joined(&world.facts), "in(hall); held(iron); fits(iron, attic)");
    assert_eq!(world.storylines[0].name, "main");
    assert_eq!(joined(&plot(&world).goal), "lit(attic); not in(hall)");
}

#[test]
fn marks_line_ends_comments_and_case_change_nothing() {
    let messy =
        |text: String| format!("\u{feff}; café (\r\n{}\r\n\r\n", text.to_uppercase().replace('\n', " ; )\r\n\t"));
    let world = imported(&messy(domain(HOUSE)), &messy(problem(START)), Some(&messy("(light hall)".into()))).world;
    assert_eq!(world, house("", "", Some("(light hall)")));
}

#[test]
fn types_may_have_several_parents_or_be_either() {
    let types = "(:types cat - pet cat - hunter owl - hunter thing fish) (:predicates (fed ?x))
        (:action act :parameters (?x - (either pet fish)) :effect (fed ?x))";
    let world = imported(&domain(types), &problem("(:objects tom - cat jar - thing)"), None).world;
    let index = Index::new(&world);
    assert_eq!(joined(&world.type_named("cat").unwrap().parents), "pet; hunter");
    assert_eq!(joined(&world.actions[0].params), "?x: fish or pet");
    assert!(index.is_a("cat", "fish or pet") && !index.is_a("owl", "fish or pet"));
    assert_eq!(world.object("jar").unwrap().kind, "thing type");
}

#[test]
fn careless_declarations_are_mended_with_warnings() {
    let body = "(:types cat) (:predicates (near ?x - cat) (near ?x ?y))
        (:action act :parameters (?d -dog) :precondition (and (near?d) (near ?d moon)) :effect (loud ?d))
        (:action idle)";
    let found = imported(&domain(body), "(define (problem 01) (:objects rex rex - dog) (:goal (loud rex)))", None);
    assert_eq!(variants(&found.world), ["near(?d); near 2(?d, moon) |  | loud(?d)"]);
    let warnings: Vec<_> = found.warnings.iter().map(|(part, warning)| (*part, warning.message.as_str())).collect();
    let expected = [
        (Part::Domain, "`near` has another meaning too, so `near/2` becomes `near 2`."),
        (Part::Problem, "The problem does not name its domain."),
        (Part::Problem, "The type `dog` is not declared."),
        (Part::Problem, "The object `rex` is declared twice."),
        (Part::Domain, "`?d` is not of type `cat`, so `near` now takes anything there."),
        (Part::Domain, "The object `moon` is not declared."),
        (Part::Domain, "The predicate `loud/1` is not declared."),
    ];
    assert_eq!(warnings, expected);
}

#[test]
fn preconditions_become_variants() {
    assert_eq!(compiled(":precondition (or (in ?r) (lit ?r))"), ["in(?r) |  | ", "lit(?r) |  | "]);
    assert_eq!(compiled(":precondition (imply (in ?r) (lit ?r))"), ["not in(?r) |  | ", "lit(?r) |  | "]);
    assert_eq!(compiled(":precondition (and (in ?r) (or (in ?r) (lit ?r)))"), ["in(?r) |  | "]);
    assert_eq!(compiled(":precondition (not (exists (?o - room) (lit ?o)))"), ["not lit(hall); not lit(attic) |  | "]);
    assert_eq!(compiled(":precondition (forall (?k - key) (held ?k))"), ["never true() |  | "]);
}

#[test]
fn exists_adds_a_slot_that_plans_do_not_show() {
    let act = "(:action act :parameters (?r - room)
        :precondition (exists (?k - key) (and (held ?k) (fits ?k ?r))) :effect (calm))";
    let world = house(act, "(:goal (calm))", Some("(act attic)"));
    assert_eq!(world.action("act-1").unwrap().source, Some(("act".into(), 1)));
    assert_eq!(calls(plot(&world)), ["act-1(attic, iron)"]);
    assert!(is_playable(&world));
    assert_eq!(written(&world).2, "(act attic)\n");
}

#[test]
fn effects_become_variants() {
    assert_eq!(compiled(":effect (when (in ?r) (calm))"), ["in(?r) |  | calm()", "not in(?r) |  | "]);
    assert_eq!(compiled(":effect (when (held brass) (calm))"), [" |  | "]);
    assert_eq!(compiled(":effect (and (not (lit ?r)) (lit ?r))"), [" |  | lit(?r)"]);
    assert_eq!(
        compiled(":effect (forall (?o - room) (when (lit ?o) (not (lit ?o))))"),
        [" |  | not lit(hall); not lit(attic)"]
    );
    assert_eq!(
        compiled(":effect (forall (?o - room) (when (lit ?o) (calm)))"),
        ["lit(hall) |  | calm()", "lit(attic) |  | calm()", "not lit(hall); not lit(attic) |  | "]
    );
}

fn many(pattern: &str) -> String {
    (0..30).map(|number| pattern.replace('#', &number.to_string())).collect()
}

#[test]
fn static_facts_are_looked_up_by_fixing_a_parameter() {
    let act = "(:action act :parameters (?s) :effect (forall (?b) (when (wired ?s ?b) (on ?b))))";
    let start = format!("(:objects {}) (:init {})", many("o# "), many("(wired o# o#)"));
    let found = variants(&imported(&domain(act), &problem(&start), None).world);
    assert_eq!((found.len(), found[7].as_str()), (30, " | ?s = o7 | on(o7)"));
}

#[test]
fn static_facts_are_looked_up_by_spelling_out_exists() {
    let actions = "(:action hold :parameters (?k) :effect (held ?k))
        (:action act :precondition (exists (?r) (forall (?k) (imply (fits ?k ?r) (held ?k)))) :effect (calm))";
    let start = format!("(:objects {}) (:init {})", many("o# "), many("(fits o# o#)"));
    let found = variants(&imported(&domain(actions), &problem(&start), None).world);
    assert_eq!((found.len(), found[7].as_str()), (30, "held(o7) |  | calm()"));
}

#[test]
fn too_many_variants_are_refused_by_name() {
    let flip = domain("(:action flip :effect (forall (?b) (when (not (on ?b)) (and (on ?b) (new ?b)))))");
    let objects = problem(&format!("(:objects {})", many("o# ")));
    refused((&flip, &objects, None), Part::Domain, "`flip` is too large", "(:action flip");
    let goal = problem(&format!("(:goal (and {}))", many("(or (a#) (b#))")));
    refused((&domain(""), &goal, None), Part::Problem, "The goal is too large", "(:goal");
}

#[test]
fn costs_are_read() {
    let world = house("(:functions (total-cost)) (:action act :effect (increase (total-cost) 3))", "", None);
    assert_eq!(world.actions.iter().map(|action| action.cost).collect::<Vec<_>>(), [Some(0), Some(0), Some(3)]);
    let (domain, problem, _) = written(&world);
    assert_eq!(imported(&domain, &problem, None).world.actions, world.actions);
}

#[test]
fn a_goal_may_have_branches() {
    let goal = "(:goal (exists (?r - room) (lit ?r)))";
    let world = house("", goal, None);
    assert_eq!(joined(&plot(&world).goal), "lit(hall)");
    assert_eq!(joined(&world.storylines[0].other_goals.concat()), "lit(attic)");
    let world = house("", goal, Some("(walk hall attic) (light attic)"));
    assert_eq!(joined(&plot(&world).goal), "lit(attic)");
    assert!(is_playable(&world));
}

#[test]
fn a_plan_gets_links_and_only_the_orderings_it_needs() {
    let plan = "0: (LIGHT hall) [1]\n1: (walk hall attic) [1] ; up\n2.0: (light attic)\n(walk attic hall)";
    let world = house("", "(:goal (and (lit hall) (lit attic) (in hall)))", Some(plan));
    let links: Vec<_> = plot(&world).links.iter().map(|l| format!("{} {} {}", l.from, l.to, l.condition)).collect();
    let expected = "initial s1 in(hall); initial s2 in(hall); s2 s3 in(attic); s2 s4 in(attic); \
                    s1 goal lit(hall); s3 goal lit(attic); s4 goal in(hall)";
    assert_eq!(joined(&links), expected);
    assert_eq!(orderings(plot(&world)), ["s1 < s2", "s3 < s4"]);
    assert_eq!(plot(&world).orderings[1].protects, Some("in(attic)".parse().unwrap()));
    assert!(is_playable(&world));
}

#[test]
fn a_long_plan_has_few_orderings() {
    let plan = "(light hall) (walk hall attic) (walk attic hall)".repeat(100);
    assert_eq!(plot(&house("", "", Some(&plan))).orderings.len(), 100);
}

#[test]
fn needs_and_goals_that_do_not_hold_stay_open() {
    let world = house("", "(:goal (lit hall))", Some("(light attic)"));
    assert_eq!(calls(plot(&world)), ["light(attic)"]);
    assert!(plot(&world).links.is_empty() && !is_playable(&world));
}

#[test]
fn variants_are_chosen_by_the_state_and_written_as_one_action() {
    let act = "(:action act :parameters (?r - room) :effect (when (lit ?r) (calm)))";
    let plan = "(act hall)\n(light hall)\n(act hall)\n";
    let world = house(act, "(:goal (calm))", Some(plan));
    assert_eq!(calls(plot(&world)), ["act-2(hall)", "light(hall)", "act-1(hall)"]);
    let (domain, problem, again) = written(&world);
    assert_eq!(again, plan);
    assert!(domain.contains("(when (and (lit ?r)) (and (calm)))"), "{domain}");
    assert!(is_playable(&imported(&domain, &problem, Some(plan)).world));
}

#[test]
fn names_and_types_of_any_world_are_written_as_plain_pddl() {
    let world = questwright::formats::read_world(
        r#"(version: 1,
        types: [(name: "person"), (name: "smith"), (name: "hero", parents: ["person", "smith"])],
        objects: [(name: "Zoë", is: "hero"), (name: "zoe", is: "person"), (name: "鍛", is: "smith")],
        predicates: [(name: "forge", params: ["?who: smith"])],
        actions: [(name: "forge", params: ["?who: smith"], gives: ["forge(?who)"]), (name: "toil", abstract: true)],
        quests: [(name: "labour", do: "toil()")],
        storylines: [(name: "main", plot: (goal: ["forge(Zoë)", "quest-complete(labour)"],
          steps: [(id: "s1", do: "forge(Zoë)"), (id: "s2", do: "forge(鍛)")]))])"#,
    )
    .unwrap();
    let (domain, problem, plan) = written(&world);
    assert_eq!(plan, "(forge zoe-2)\n(forge u935b)\n");
    assert!(domain.is_ascii() && domain.starts_with("; Quests") && !domain.contains("toil"), "{domain}");
    assert!(problem.is_ascii() && problem.contains("(:goal (and (forge-2 zoe-2)))"), "{problem}");
    assert!(is_playable(&imported(&domain, &problem, Some(&plan)).world));
    assert!(!is_playable(&imported(&domain, &problem, Some("(forge zoe-2) (forge zoe)")).world));
}

#[test]
fn methods_become_recipes() {
    let methods = "(:task visit :parameters (?a ?b - room))
        (:method by-foot :parameters (?to ?a - room) :task (visit ?to ?to) :precondition (not (lit ?to))
          :subtasks (and (second (light ?to)) (first (walk ?a ?to))) :ordering (< first second)
          :constraints (not (= ?a hall)))";
    let world = house(methods, "(:htn :ordered-subtasks (and (visit attic attic) (light hall)))", None);
    let recipe = world.recipe("by-foot").unwrap();
    assert!(world.action("visit").unwrap().is_abstract);
    assert_eq!(joined(&recipe.cast), "?a-2: room");
    assert_eq!(joined(&recipe.rules), "?a-2 != hall; ?b = ?a");
    assert_eq!(calls(&recipe.plot), ["by-foot-applies(?a)", "light(?a)", "walk(?a-2, ?a)"]);
    assert_eq!(orderings(&recipe.plot), ["s2 < s1", "s0 < s2"]);
    let guard = world.action("by-foot-applies").unwrap();
    assert_eq!((guard.scripted, guard.source.clone()), (true, Some(("".into(), 0))));
    assert_eq!(joined(&guard.needs), "not lit(?to)");
    assert_eq!(calls(plot(&world)), ["visit(attic, attic)", "light(hall)"]);
    assert_eq!(orderings(plot(&world)), ["s1 < s2"]);
    assert!(recipe.plot.steps.iter().chain(&plot(&world).steps).all(|step| step.core));
    assert_eq!(pddl::write_plan(&Index::new(&world), &recipe.plot).lines().count(), 2);
}

#[test]
fn a_network_may_have_variables_and_call_variants() {
    let act = "(:action act :parameters (?r - room) :precondition (or (in ?r) (lit ?r)))";
    let network = "(:htn :parameters (?r) :tasks (and (act ?r) (walk ?r ?r)) :constraints (sortof ?r - room))";
    let world = house(act, network, None);
    assert_eq!(calls(plot(&world)), ["initial-tasks()"]);
    assert_eq!(joined(&world.recipe("initial-tasks").unwrap().cast), "?r: room");
    assert!(world.action("act").unwrap().is_abstract);
    assert_eq!(calls(&world.recipe("act-2").unwrap().plot), ["act-2(?r)"]);
}

#[test]
fn faults_in_a_domain_are_named_and_placed() {
    for (body, cause, place) in [
        ("(:action a :precondition (> (fuel) 1))", "no numbers", "(> (fuel)"),
        ("(:action a :effect (decrease (fuel) 1))", "no numbers", "(decrease"),
        ("(:durative-action a)", "no durations", "(:durative-action"),
        ("(:action a :agents (?x))", "no intentions", ":agents"),
        ("(:action a :effect (intends hall (calm)))", "no intentions", "(intends"),
        ("(:derived (calm) (in hall))", "no axioms", "(:derived"),
        ("(:action a :effect (oneof (calm) (in hall)))", "no chance", "(oneof"),
        ("(:action a :efect (calm))", "`:efect` is not expected", ":efect"),
        ("(:action a :effect (lit ?r))", "`?r` is not declared", "?r))"),
        ("(:action a :effect (not))", "takes 1, but has 0", "(not)"),
        ("(:action a :effect (increase (total-cost) -1))", "A cost must be", "-1"),
        ("(:action walk)", "two actions or tasks", "(:action walk)"),
        ("(:types a - b b - a)", "kind of itself", "b - a"),
        ("(:constants a,b)", "contains `,`", "a,b"),
        ("(:method m :task (nothing))", "no task or action", "(nothing)"),
        ("(:method m :task (light hall))", "can have no method", "(light hall)"),
        ("(:task t) (:method m :task (t) :tasks (light brass))", "not of type `room`", "brass"),
        ("(:task t) (:method m :task (t) :ordering (< a b))", "no subtask called `a`", "a b"),
    ] {
        refused((&domain(&format!("{HOUSE} {body}")), &problem(START), None), Part::Domain, cause, place);
    }
}

#[test]
fn broken_files_are_named_and_placed() {
    for (text, cause, place) in [
        (" \n".to_owned(), "empty", ""),
        ("(\0d\0".to_owned(), "UTF-8", ""),
        ("<<<<<<< ours".to_owned(), "conflict markers", "<<<<<<<"),
        ("title: nothing".to_owned(), "not PDDL", ""),
        ("(".repeat(100_000), "limit of 100", "("),
        ("(define (problem p) (:init".to_owned(), "never closed", "(:init"),
        (problem(")"), "closes nothing", ")"),
        (domain(""), "this is a domain", "(domain"),
        (problem("(:init (at 5 (calm)))"), "no durations", "(at 5"),
        (problem("(:init (calm) (not (calm)))"), "both states and denies", "(not"),
        (problem("(:constraints (always (calm)))"), "no preferences", "(:constraints"),
    ] {
        refused((&domain(HOUSE), &text, None), Part::Problem, cause, place);
    }
}

#[test]
fn faults_in_a_plan_are_named_and_placed() {
    for (plan, cause, place) in [
        ("(light hall)\n(fly)", "no action called `fly`", "(fly)"),
        ("(light)", "takes 1, but has 0", "(light)"),
        ("(light cellar)", "no object called `cellar`", "cellar"),
        ("(light brass)", "not of type `room`", "brass"),
        ("(walk hall hall)", "break the rules", "(walk"),
        ("light hall", "A step is written", "light"),
    ] {
        refused((&domain(HOUSE), &problem(START), Some(plan)), Part::Plan, cause, place);
    }
    let network = problem("(:htn :tasks (light hall))");
    refused((&domain(HOUSE), &network, Some("(light hall)")), Part::Plan, "task network", "");
}

#[test]
fn tasks_that_lead_round_to_each_other_are_decomposed_by_their_methods() {
    let domain = domain(
        "(:types room) (:predicates (in ?r - room) (door ?a ?b - room) (lit ?r - room))
         (:task wander :parameters ()) (:task pause :parameters ())
         (:method on :parameters (?a ?b - room) :task (wander) :ordered-subtasks (and (walk ?a ?b) (pause)))
         (:method done :task (wander) :ordered-subtasks (and))
         (:method light-up :parameters (?r - room) :task (pause) :ordered-subtasks (and (light ?r) (wander)))
         (:action walk :parameters (?a ?b - room) :precondition (and (in ?a) (door ?a ?b)) :effect (and (in ?b) (not (in ?a))))
         (:action light :parameters (?r - room) :precondition (in ?r) :effect (lit ?r))",
    );
    let problem = "(define (problem p) (:domain house) (:objects a b c - room) (:htn :subtasks (wander))
        (:init (in a) (door a b) (door b c)) (:goal (in c)))";
    let world = pddl::import(&domain, problem, None).unwrap().world;
    let profile = questwright::world::Profile { recipes_only: true, ..Default::default() };
    let plot = crate::support::adapt_with(&world, &profile, Default::default()).unwrap().remove(0).outcome.plot;
    assert_eq!(pddl::write_plan(&Index::new(&world), &plot), "(walk a b)\n(light b)\n(walk b c)\n(light c)\n");
    let recipes: Vec<_> = plot.steps.iter().filter_map(|step| step.recipe.as_deref()).collect();
    assert_eq!(recipes, ["on", "light-up", "on", "light-up", "done"]);
}

#[test]
fn a_task_may_come_up_again_inside_itself_before_its_last_step() {
    let domain = domain(
        "(:predicates (outside) (inside) (back)) (:task errand :parameters ())
         (:method there-and-back :task (errand) :ordered-subtasks (and (enter) (errand) (leave)))
         (:method arrive :task (errand) :ordered-subtasks (knock))
         (:action enter :precondition (outside) :effect (and (inside) (not (outside))))
         (:action knock :precondition (inside) :effect ())
         (:action leave :precondition (inside) :effect (back))",
    );
    let world = pddl::import(&domain, &problem("(:htn :subtasks (errand)) (:init (outside))"), None).unwrap().world;
    let profile = questwright::world::Profile { recipes_only: true, ..Default::default() };
    let plot = crate::support::adapt_with(&world, &profile, Default::default()).unwrap().remove(0).outcome.plot;
    assert_eq!(pddl::write_plan(&Index::new(&world), &plot), "(enter)\n(knock)\n(leave)\n");
}

/// A walk along a corridor, in which each step lies inside the box of the one before.
fn corridor(length: usize) -> World {
    let domain = domain(
        "(:predicates (in ?r) (door ?a ?b) (last ?r)) (:task go :parameters ())
         (:method on :parameters (?a ?b) :task (go) :ordered-subtasks (and (walk ?a ?b) (go)))
         (:method stop :parameters (?r) :task (go) :ordered-subtasks (rest ?r))
         (:action walk :parameters (?a ?b) :precondition (and (in ?a) (door ?a ?b)) :effect (and (in ?b) (not (in ?a))))
         (:action rest :parameters (?r) :precondition (and (in ?r) (last ?r)) :effect ())",
    );
    let rooms: String = (0..=length).map(|at| format!("r{at} ")).collect();
    let doors: String = (0..length).map(|at| format!("(door r{at} r{})", at + 1)).collect();
    let start = format!("(:objects {rooms}) (:htn :subtasks (go)) (:init (in r0) (last r{length}) {doors})");
    pddl::import(&domain, &problem(&start), None).unwrap().world
}

#[test]
fn no_result_is_nested_more_deeply_than_a_storyline_may_be() {
    let profile = questwright::world::Profile { recipes_only: true, ..Default::default() };
    let adapted = |length| {
        let world = corridor(length);
        let search = questwright::adapt::adapt(&world, &world.storylines[0], &profile, Default::default());
        search.run_while(|work| work < 200_000).map(|results| results[0].outcome.plot.steps.len())
    };
    assert_eq!(adapted(20).unwrap(), 42);
    assert!(adapted(1_001).unwrap_err().message.contains("boxes 1000 deep"));
}
