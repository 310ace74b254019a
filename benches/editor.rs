//! Times the editor's frames and its work on the UI thread, on a small, a medium and a large world.
//! usage: cargo bench --bench editor -- SMALL.ron MEDIUM.ron LARGE.ron

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use eframe::App;
use eframe::egui::{self, Event, Key, Modifiers, PointerButton, Pos2, pos2};
use questwright::editor::{Editor, Surroundings};
use questwright::search::{SLICE, Search};
use questwright::store::WorldFile;
use questwright::world::{Plot, Profile};
use questwright::{adapt, gadget, jobs, samples};

const ALL_IN_VIEW: &str = "frame while dragging, all in view";
const ZOOMED_IN: &str = "frame while dragging, zoomed in";

/// The editor with no window. A frame is all that the CPU does for one: input, layout, painting and tessellation.
struct Bench {
    context: egui::Context,
    editor: Editor,
    time: f64,
}

impl Bench {
    fn frame(&mut self, events: Vec<Event>) -> Duration {
        self.time += 1.0 / 60.0;
        let screen_rect = Some(egui::Rect::from_min_size(Pos2::ZERO, [1440.0, 900.0].into()));
        let input = egui::RawInput { screen_rect, time: Some(self.time), events, ..Default::default() };
        let started = Instant::now();
        let mut output = self.context.run_ui(input, |ui| self.editor.ui(ui, &mut eframe::Frame::_new_kittest()));
        std::hint::black_box(self.context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point));
        let spent = started.elapsed();
        output.textures_delta.clear();
        spent
    }

    /// The longest frame from these events until the editor is at rest.
    fn longest(&mut self, events: Vec<Event>) -> Duration {
        let mut longest = self.frame(events);
        let mut quiet = 0;
        while quiet < 3 {
            std::thread::sleep(Duration::from_millis(10));
            longest = longest.max(self.frame(Vec::new()));
            quiet = if self.editor.is_busy() { 0 } else { quiet + 1 };
        }
        longest
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) -> Duration {
        let key = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.longest(vec![key(true), key(false)])
    }

    /// The median frame of a drag, and the longest frame of its drop.
    fn drag(&mut self, from: Pos2) -> (Duration, Duration) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.frame(vec![Event::PointerMoved(from)]);
        self.frame(vec![button(from, true)]);
        let mut frames: Vec<_> =
            (1..=60).map(|at| self.frame(vec![Event::PointerMoved(from + [at as f32, 0.0].into())])).collect();
        frames.sort();
        (frames[30], self.longest(vec![button(from + [60.0, 0.0].into(), false)]))
    }
}

/// The longest that Cancel could wait in a search's first two seconds: one slice of its work, and its clearing up.
fn slowest_cancel<T>(mut search: Search<T>) -> Duration {
    let (started, mut longest) = (Instant::now(), Duration::ZERO);
    loop {
        let slice = Instant::now();
        let is_over = search.advance(SLICE).is_some() || started.elapsed() > Duration::from_secs(2);
        if is_over {
            drop(search);
            return longest.max(slice.elapsed());
        }
        longest = longest.max(slice.elapsed());
    }
}

fn cancels(path: &Path) -> [(&'static str, Duration); 4] {
    let world = WorldFile::open(path).expect("a valid world").world;
    let (storyline, library) = (&world.storylines[0], samples::library());
    let plot = Plot { initial: world.starting_facts(&storyline.plot), ..storyline.plot.clone() };
    let profile = Profile { add: world.quests.iter().map(|quest| quest.name.clone()).collect(), ..Profile::default() };
    let adapting = adapt::adapt(&world, storyline, &profile, adapt::Settings { top: 5, ..Default::default() });
    let inventing = |request| gadget::generate(library, None, request, gadget::Settings { top: 5, detour: None });
    [
        ("cancel adapting", slowest_cancel(adapting)),
        ("cancel a search for soft-locks", slowest_cancel(jobs::stuck(&world, &plot, jobs::STUCK_EFFORT))),
        ("cancel starting free play", slowest_cancel(jobs::Game::start(&world, &plot))),
        (
            "cancel any wish of the library",
            library.requests.iter().map(inventing).map(slowest_cancel).max().unwrap_or_default(),
        ),
    ]
}

fn measure(world: &Path) -> Vec<(&'static str, Duration)> {
    let home = tempfile::tempdir().expect("a temporary folder");
    let copy = home.path().join("world.ron");
    std::fs::copy(world, &copy).expect("a readable world");
    let (context, started) = (egui::Context::default(), Instant::now());
    let editor =
        Editor::new(&context, Surroundings { home: home.path().to_owned(), has_file_dialogs: false }, Some(copy));
    let (opening, mut bench) = (started.elapsed(), Bench { context, editor, time: 0.0 });
    let mut rows = vec![("open, longest stall", opening.max(bench.longest(Vec::new())))];
    let middle = pos2(668.0, 390.0);
    rows.push((ALL_IN_VIEW, bench.drag(middle).0));
    // The middle of a box is no grip, so other cards are tried until one moves.
    let moved = (12..24).find_map(|skipped| {
        (0..skipped).for_each(|_| _ = bench.press(Modifiers::NONE, Key::J));
        let before = bench.editor.world().cloned();
        Some(bench.drag(middle)).filter(|_| before.as_ref() != bench.editor.world())
    });
    let (frame, drop) = moved.expect("a drag that moves a card");
    rows.extend([(ZOOMED_IN, frame), ("drop a card, longest frame", drop)]);
    rows.push(("save, longest frame", bench.press(Modifiers::COMMAND, Key::S)));
    rows.push(("undo, longest frame", bench.press(Modifiers::COMMAND, Key::Z)));
    rows.push((
        "search, longest frame",
        bench.press(Modifiers::COMMAND, Key::K).max(bench.longest(vec![Event::Text("quest 1".to_owned())])),
    ));
    bench.press(Modifiers::NONE, Key::Escape);
    bench.press(Modifiers::NONE, Key::Delete);
    rows.push(("show a result, longest frame", bench.press(Modifiers::SHIFT, Key::F7)));
    rows.push((
        "scrub, longest frame",
        bench.press(Modifiers::NONE, Key::Home).max(bench.press(Modifiers::NONE, Key::Period)),
    ));
    rows.extend(cancels(world));
    rows
}

fn main() {
    let worlds: Vec<PathBuf> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).map(PathBuf::from).collect();
    // The first run warms the caches and the allocator, which would otherwise count against the smallest world.
    worlds.first().map(|world| measure(world));
    let columns: Vec<_> = worlds.iter().map(|world| measure(world)).collect();
    for (at, (name, _)) in columns.first().into_iter().flatten().enumerate() {
        let cells: Vec<String> =
            columns.iter().map(|rows| format!("{:.1} ms", rows[at].1.as_secs_f64() * 1e3)).collect();
        let (first, last) =
            (columns[0][at].1.as_secs_f64() * 1e3, columns[columns.len() - 1][at].1.as_secs_f64() * 1e3);
        let (target, limit) = match *name {
            ZOOMED_IN => ("at most 2× the smallest", 2.0 * first),
            ALL_IN_VIEW => ("about 8 ms", 8.0),
            _ if name.starts_with("cancel") => ("about 100 ms", 100.0),
            _ => ("about 50 ms", 50.0),
        };
        println!(
            "| Editor: {name} | {} | {target} | {} |",
            cells.join(", "),
            if last <= limit { "met" } else { "**missed**" }
        );
    }
}
