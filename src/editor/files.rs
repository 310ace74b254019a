//! Opening, saving and leaving worlds, without ever losing one.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use eframe::egui::{Context, ViewportCommand};

use super::Editor;
use super::dialogs::Dialog;
use super::intent::{Destination, Purpose};
use super::session::{Autosaver, Document, Session};
use crate::samples;
use crate::store::{self, Autosave, WorldFile};
use crate::world::{Storyline, World, capitalised, loose, words};

/// A world with this title takes its file's name when it is saved.
const UNTITLED: &str = "Untitled";
pub const RECOVERY: &str = "recovery";

/// A new world gets an id of its own, by which Twine knows its stories.
fn new(world: World) -> World {
    World {
        version: crate::formats::FORMAT_VERSION,
        id: uuid::Builder::from_random_bytes(fastrand::u128(..).to_le_bytes()).into_uuid().to_string(),
        ..world
    }
}

impl Editor {
    pub(super) fn go_to(&mut self, context: &Context, destination: Destination) {
        if self.session.as_ref().is_some_and(|session| session.document.is_dirty()) {
            self.dialog = Some(Dialog::Unsaved(destination));
        } else {
            self.leave_for(context, destination);
        }
    }

    pub(super) fn leave_for(&mut self, context: &Context, destination: Destination) {
        let mut autosave = Autosave::new(&self.surroundings.home.join(RECOVERY));
        let is_safe = !matches!(destination, Destination::Rescued(_) | Destination::Imported(..));
        let tour = if let Destination::Tour(sample) = destination { Some(sample) } else { None };
        let opened = match destination {
            Destination::Start => None,
            Destination::Exit => {
                self.may_close = true;
                context.send_viewport_cmd(ViewportCommand::Close);
                None
            }
            Destination::Empty => {
                let storylines = vec![Storyline { name: "main".into(), ..Storyline::default() }];
                Some((new(World { title: UNTITLED.to_owned(), storylines, ..World::default() }), None))
            }
            Destination::Starter => Some((new(samples::starter()), None)),
            Destination::Sample(at) | Destination::Tour(at) => Some((samples::ALL[at].world(), None)),
            Destination::Imported(world, warnings) => {
                self.dialog =
                    (!warnings.is_empty()).then(|| Dialog::Report("Imported, with warnings", warnings.join("\n\n")));
                Some((new(*world), None))
            }
            Destination::File(path) => match WorldFile::open(&anchored(&path)) {
                Ok(opened) => {
                    self.preferences.remember(&opened.file.path);
                    Some((opened.world, Some(opened.file)))
                }
                Err(error) => {
                    return self.dialog = Some(Dialog::Report("This file cannot be opened", error.to_string()));
                }
            },
            Destination::Rescued(at) => {
                let rescued = self.rescued.remove(at);
                autosave = rescued.autosave;
                Some((rescued.world, rescued.origin))
            }
        };
        self.session.iter().for_each(|left| left.document.autosaver.keep(None));
        self.session = opened.map(|(world, file)| {
            Session::new(Document::new(world, file, is_safe, Autosaver::start(context, autosave)))
        });
        (self.alarm, self.notice, self.tour) = (None, None, tour);
        self.preferences.save(&self.surroundings.home);
    }

    pub(super) fn save_then(&mut self, context: &Context, file: Option<WorldFile>, next: Option<Destination>) {
        let Some(session) = &mut self.session else { return };
        let Some(file) = file.or(session.document.file.clone()) else {
            return self.ask_for_path(context, Purpose::SaveAs(next));
        };
        let path = file.path.clone();
        if let Some(stem) = path.file_stem().filter(|_| session.document.world.title == UNTITLED) {
            let title = capitalised(&words(&stem.to_string_lossy()));
            session.document.commit(World { title, ..World::clone(&session.document.world) }, None);
        }
        let saved = session.document.save(file);
        session.has_changed_on_disk = matches!(saved, Err(store::Error::ChangedOnDisk(_)));
        self.alarm = saved.as_ref().err().map(|error| format!("Your work is not saved. {error}"));
        if saved.is_ok() {
            self.preferences.remember(&path);
            self.preferences.save(&self.surroundings.home);
            next.into_iter().for_each(|destination| self.leave_for(context, destination));
        }
    }

    /// Uses the system's dialog. Where there is none, it comes back at once, and the path is typed.
    pub(super) fn ask_for_path(&mut self, context: &Context, purpose: Purpose) {
        let document = self.session.as_ref().map(|session| &session.document);
        let known = document
            .and_then(|document| document.file.as_ref())
            .map(|file| &file.path)
            .or(self.preferences.recent.first());
        let folder = known
            .and_then(|path| path.parent().map(PathBuf::from))
            .or(std::env::current_dir().ok())
            .unwrap_or_default();
        let name = match &purpose {
            Purpose::Open => String::new(),
            Purpose::SaveAs(_) => format!("{}.ron", loose(document.map_or("", |document| &document.world.title))),
            Purpose::Export { file_name, .. } => file_name.clone(),
        };
        let name = name.replace(['/', '\\', ':', '*', '?', '"', '<', '>', '|'], "-");
        let (asked, dialog) = (Instant::now(), rfd::FileDialog::new().set_directory(&folder).set_file_name(&name));
        let chosen = self.surroundings.has_file_dialogs.then(|| match purpose {
            Purpose::Open => dialog.add_filter("Questwright world", &["ron"]).pick_file(),
            Purpose::SaveAs(_) => dialog.add_filter("Questwright world", &["ron"]).save_file(),
            Purpose::Export { .. } => dialog.save_file(),
        });
        match chosen.flatten() {
            Some(path) => self.use_path(context, purpose, path),
            None if asked.elapsed() < Duration::from_millis(400) => {
                self.dialog = Some(Dialog::Path(purpose, folder.join(name).display().to_string()))
            }
            None => {}
        }
    }

    pub(super) fn use_path(&mut self, context: &Context, purpose: Purpose, path: PathBuf) {
        match purpose {
            Purpose::Open => self.go_to(context, Destination::File(path)),
            Purpose::SaveAs(next) => self.save_then(context, Some(WorldFile::replacing(&anchored(&path))), next),
            Purpose::Export { bytes, .. } => {
                let own =
                    self.session.as_ref().and_then(|session| session.document.file.as_ref()?.path.canonicalize().ok());
                if own.is_some() && own == path.canonicalize().ok() {
                    return self.alarm =
                        Some("That is the world's own file, so the export was not written over it.".to_owned());
                }
                match store::write_export(&path, &bytes) {
                    Ok(()) => self.notice = Some((format!("Exported to {}", path.display()), None)),
                    Err(error) => self.alarm = Some(error.to_string()),
                }
            }
        }
    }
}

/// Recent files and rescued work are used by editors that were started in other folders.
fn anchored(path: &std::path::Path) -> PathBuf {
    std::path::absolute(path).unwrap_or(path.to_owned())
}
