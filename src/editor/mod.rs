//! The window. Views only read: what they want done is queued as [`intent::Intent`]s and applied once a frame.

mod canvas;
mod commands;
mod dialogs;
mod execute;
mod files;
mod forms;
mod frame;
mod input;
mod intent;
mod kit;
mod panels;
mod preferences;
mod session;

use std::path::PathBuf;

use eframe::egui;

use crate::store::{self, Rescued};
use dialogs::Dialog;
use preferences::Preferences;
use session::Session;

/// What the editor may use of the machine that it runs on.
#[derive(Clone)]
pub struct Surroundings {
    /// Where preferences and unsaved work are kept.
    pub home: PathBuf,
    /// Without the system's file dialogs, paths are typed.
    pub has_file_dialogs: bool,
}

pub struct Editor {
    surroundings: Surroundings,
    preferences: Preferences,
    session: Option<Session>,
    dialog: Option<Dialog>,
    /// A passing remark, and when it was first shown.
    notice: Option<(String, Option<f64>)>,
    /// An error that stays until it is dismissed or mended.
    alarm: Option<String>,
    rescued: Vec<Rescued>,
    gallery: panels::start::Gallery,
    /// The sample that the guided tour is at.
    tour: Option<usize>,
    title: String,
    may_close: bool,
}

impl Editor {
    pub fn new(context: &egui::Context, surroundings: Surroundings, file: Option<PathBuf>) -> Self {
        let preferences = Preferences::load(&surroundings.home);
        kit::theme::install(context);
        preferences.apply(context);
        let (rescued, unreadable) = store::rescued(&surroundings.home.join(files::RECOVERY));
        let alarm = unreadable.first().map(|path| {
            format!(
                "Unsaved work was left in {}, but cannot be read. Open that file to see why, or delete it.",
                path.display()
            )
        });
        let mut editor = Self {
            rescued,
            surroundings,
            preferences,
            session: None,
            dialog: None,
            notice: None,
            alarm,
            gallery: panels::start::Gallery::default(),
            tour: None,
            title: String::new(),
            may_close: false,
        };
        file.into_iter().for_each(|path| editor.leave_for(context, intent::Destination::File(path)));
        editor
    }

    /// The world that is open, as it stands now.
    pub fn world(&self) -> Option<&crate::world::World> {
        self.session.as_ref().map(|session| &*session.document.world)
    }

    /// Whether anything is being worked out in the background.
    pub fn is_busy(&self) -> bool {
        self.session.as_ref().is_some_and(Session::is_busy) || self.dialog.as_ref().is_some_and(Dialog::is_busy)
    }
}

/// Opens the window, and returns when it is closed.
pub fn run(file: Option<PathBuf>) -> Result<(), String> {
    let folders = directories::ProjectDirs::from("", "", "Questwright");
    let home =
        folders.map_or_else(|| std::env::temp_dir().join("questwright"), |folders| folders.data_local_dir().to_owned());
    if let Some(path) = &file {
        store::read_text(path).map_err(|error| format!("{error} `questwright --help` lists the commands."))?;
    }
    let icon = egui::IconData { rgba: crate::formats::picture::icon(128).unwrap_or_default(), width: 128, height: 128 };
    let viewport = egui::ViewportBuilder::default().with_app_id("questwright").with_icon(icon);
    let viewport = viewport
        .with_inner_size([1440.0, 900.0])
        .with_min_inner_size([960.0, 600.0])
        .with_clamp_size_to_monitor_size(true);
    let start = |creation: &eframe::CreationContext| {
        leave_console();
        Ok(Box::new(Editor::new(&creation.egui_ctx, Surroundings { home, has_file_dialogs: true }, file))
            as Box<dyn eframe::App>)
    };
    eframe::run_native("Questwright", eframe::NativeOptions { viewport, ..Default::default() }, Box::new(start)).map_err(|error| {
        let cause = if matches!(error, eframe::Error::WinitEventLoop(_)) { "there is no display".to_owned() } else { error.to_string() };
        format!("The editor cannot open a window: {cause}. Every job also has a command, which `questwright --help` lists.")
    })
}

/// The commands need a console on Windows, so the program is given one. The editor closes it.
fn leave_console() {
    #[cfg(windows)]
    {
        #[link(name = "kernel32")]
        unsafe extern "system" {
            safe fn FreeConsole() -> i32;
        }
        FreeConsole();
    }
}
