//! The real program, as scripts call it.

use questwright::formats::export::Format;

use crate::support::{Folder, edited, sample_text};

const SWAP: &str = "adapt witch_hunt.ron --remove rescue --add escape";
const PHONE: &str = "gadget flu_phone.ron --request flu-phone";

#[test]
fn the_exit_status_says_how_it_went() {
    let folder = Folder::with_samples();
    folder.write("broken.ron", edited(sample_text("witch_hunt"), r#"is: "witch""#, r#"is: "wich""#));
    for (line, status, phrase) in [
        ("check witch_hunt.ron", 0, "No problems."),
        ("stuck witch_hunt.ron", 0, "No."),
        ("variants witch_hunt.ron", 0, "8 work"),
        ("adapt cloud_truck.ron --invent", 0, "garbage truck and the airplane"),
        ("check broken.ron", 1, "wich"),
        ("stuck cloud_truck.ron", 1, "Yes."),
        ("adapt broken.ron", 2, "wich"),
        ("adapt missing.ron", 2, "missing.ron"),
        ("gadget flu_phone.ron", 2, "--request"),
        ("gadget flu_phone.ron --request flu-fone", 2, "mean `flu-phone`"),
        ("adapt witch_hunt.ron --add escap", 2, "mean `escape`"),
        ("adapt witch_hunt.ron --goal has(hero", 2, "must end with `)`"),
        ("adapt witch_hunt.ron --top 0", 2, "--top"),
        ("adapt witch_hunt.ron -o plan.xyz", 2, "--format"),
        ("adapt witch_hunt.ron -o witch_hunt.ron", 2, "not written over"),
        ("gadget flu_phone.ron --request flu-phone --save-as ?x", 2, "starts with `?`"),
        ("adapt cloud_truck.ron", 3, "the rain cloud is gone from the sky"),
        ("gadget flu_phone.ron --goal in-the-rain(bully) --prototype thermometer", 4, "No everyday object"),
    ] {
        println!("{line}");
        folder.run(line).assert_ends(status, &[phrase]);
    }
    assert_eq!(folder.read("witch_hunt.ron"), sample_text("witch_hunt"));
}

#[test]
fn a_plan_in_json_has_the_published_shape() {
    let folder = Folder::with_samples();
    for (line, kind, steps, primitive) in [(PHONE, "gadget", 8, 8), (SWAP, "storyline", 13, 9)] {
        let plan = folder.run(&format!("{line} --format json")).json();
        assert!(plan["format"] == "questwright-plan" && plan["version"] == 1 && plan["kind"] == kind);
        let count = |list: &str| plan[list].as_array().unwrap().len();
        assert_eq!((count("steps"), count("sequence")), (steps, primitive));
        assert!(["initial", "goal", "links", "orderings", "trace"].into_iter().all(|list| count(list) > 0));
        let list = folder.run(&format!("{line} --format json --top 2")).json();
        assert_eq!((list.as_array().unwrap().len(), &list[0]), (2, &plan));
    }
}

#[test]
fn check_lists_the_contents_in_json() {
    let report = Folder::with_samples().run("check witch_hunt.ron --format json").json();
    assert_eq!(report["problems"], serde_json::json!([]));
    assert_eq!(report["contents"]["quests"], serde_json::json!(["witch-hunt", "rescue", "escape"]));
}

#[test]
fn every_format_is_written_to_stdout_or_by_its_extension() {
    let folder = Folder::with_samples();
    for &format in Format::ALL {
        let ran = folder.run(&format!("{SWAP} --format {}", format.name()));
        ran.assert_ends(0, &[if format == Format::Png { "PNG" } else { "cave" }]);
        if format != Format::Png && Format::from_extension(format.extension()) == Some(format) {
            let file = format!("out.{}", format.extension());
            assert!(folder.run(&format!("{SWAP} -o {file}")).stdout.is_empty());
            assert_eq!(folder.read(&file), ran.text(), "{file}");
        }
    }
}

#[test]
fn the_trace_is_shown_only_when_asked_for() {
    let folder = Folder::with_samples();
    folder.run(&format!("{PHONE} --trace")).assert_ends(0, &["[A3]", "[promote]"]);
    assert!(!folder.run(PHONE).text().contains("[A3]"));
}

#[test]
fn save_as_stores_a_result_that_exports_the_same() {
    let folder = Folder::with_samples();
    for (line, file, kind) in [(SWAP, "witch_hunt.ron", "storyline"), (PHONE, "flu_phone.ron", "gadget")] {
        let made = folder.run(&format!("{line} --save-as mine --format json")).json();
        folder.run(&format!("check {file}")).assert_ends(0, &["No problems."]);
        let stored = folder.run(&format!("export {file} --{kind} mine --format json")).json();
        assert_eq!((&stored["sequence"], &stored["goal"]), (&made["sequence"], &made["goal"]));
    }
    folder.run(SWAP).assert_ends(2, &["--storyline", "`original` and `mine`"]);
    folder.run(&format!("{PHONE} --save-as mine")).assert_ends(2, &["taken"]);
}

#[test]
fn a_pddl_problem_is_solved_and_imported_with_its_plan() {
    let folder = Folder::with_samples();
    folder.write("d.pddl", "(define (domain d) (:predicates (fire) (meal)) (:action light :effect (fire)) (:action cook :precondition (fire) :effect (meal)))");
    folder.write("p.pddl", "(define (problem p) (:domain d) (:init) (:goal (meal)))");
    folder.run("solve d.pddl p.pddl -o old.plan").assert_ends(0, &[]);
    assert_eq!(folder.read("old.plan"), "(light)\n(cook)\n");
    folder.run("solve d.pddl p.pddl --from old.plan -o old.plan").assert_ends(2, &["not written over"]);
    folder.write("dash.pddl", "(define (problem p) (:domain d) (:objects pot – object) (:init) (:goal (meal)))");
    folder.run("solve d.pddl dash.pddl").assert_ends(2, &["long dash"]);
    folder.run("import d.pddl p.pddl --plan old.plan -o camp.ron").assert_ends(0, &[]);
    assert_eq!(folder.run("export camp.ron --storyline main --format plan").text(), folder.read("old.plan"));
}

#[test]
fn samples_are_written_out_but_never_over_the_authors_edits() {
    let folder = Folder::with_samples();
    folder.run("samples new").assert_ends(0, &[]);
    assert_eq!(folder.read("new/flu_phone.ron"), sample_text("flu_phone"));
    folder.write("new/flu_phone.ron", "mine");
    folder.run("samples new").assert_ends(2, &["Nothing was written"]);
    assert_eq!(folder.read("new/flu_phone.ron"), "mine");
}

#[test]
fn a_broken_world_gets_its_file_line_cause_and_a_suggestion() {
    let (folder, text) = (Folder::with_samples(), sample_text("witch_hunt"));
    for (old, new, status, cause) in [
        (r#"is: "dragon""#, r#"is: "dargon""#, 1, "mean `dragon`"),
        (r#"gives: ["married(?who, ?other)"]"#, r#"gives: ["maried(?who, ?other)"]"#, 1, "mean `married`"),
        (r#"do: "loot(hero, shoes, witch)""#, r#"do: "loot(hero, shoos, witch)""#, 1, "mean `shoes`"),
        (r#"do: "go(hero, castle, lair)""#, r#"do: "go(hero, lair)""#, 1, "takes 3"),
        (r#""rules(king)", "proves"#, r#""rules(king", "proves"#, 2, "must end with `)`"),
        ("player: true", "playr: true", 2, "mean `player`"),
    ] {
        folder.write("broken.ron", edited(text, old, new));
        let line = 1 + text.lines().position(|line| line.contains(old)).unwrap();
        folder.run("check broken.ron").assert_ends(status, &[&format!("broken.ron:{line}:"), cause]);
    }
}

#[test]
fn files_as_people_have_them_give_the_same_bytes() {
    let (folder, text) = (Folder::with_samples(), sample_text("witch_hunt"));
    let clean = folder.run(&format!("{SWAP} --format json"));
    clean.assert_ends(0, &[]);
    for variant in [
        format!("\u{feff}{text}"),
        text.replace('\n', "\r\n"),
        text.replace("  ", "\t"),
        format!("// Zoë's draft\n{text}\n\n\n"),
        edited(text, "has(hero, water)", "HAS( Hero,Water )"),
        edited(text, "not dead(witch)", "NOT  Dead(witch)"),
        edited(text, "knows-way(hero, lair)", "knows way(hero, lair)"),
    ] {
        let file = "my wörld (2).ron";
        folder.write(file, variant);
        let ran = folder.run_args(&["adapt", file, "--remove", "Rescue", "--add", "ESCAPE", "--format", "JSON"]);
        assert_eq!(ran.text(), clean.text(), "{}", ran.stderr);
    }
}

#[test]
fn a_world_that_an_export_replaces_is_kept_as_a_backup() {
    let folder = Folder::with_samples();
    folder.run("export witch_hunt.ron -o campaign.ron").assert_ends(0, &[]);
    assert_eq!(folder.read("campaign.ron.bak"), sample_text("campaign"));
}

#[test]
fn a_kept_adaptation_keeps_the_other_endings() {
    let folder = Folder::with_samples();
    let mut world = crate::support::sample("witch_hunt");
    world.storylines[0].other_goals = vec![vec![crate::support::condition("dead(witch)")]];
    folder.write("two.ron", questwright::formats::write_world(&world));
    folder.run("adapt two.ron --add escape --save-as original").assert_ends(0, &[]);
    let saved = questwright::formats::read_world(&folder.read("two.ron")).unwrap();
    assert_eq!(saved.storylines[0].other_goals, world.storylines[0].other_goals);
}
