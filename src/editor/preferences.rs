//! What the editor remembers between runs.

use std::path::{Path, PathBuf};

use eframe::egui::{Context, Theme};
use serde::{Deserialize, Serialize};

use crate::store;

const FILE: &str = "preferences.json";
const MOST_RECENT: usize = 8;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub is_dark: bool,
    pub scale: f32,
    pub snaps: bool,
    pub recent: Vec<PathBuf>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { is_dark: true, scale: 1.0, snaps: true, recent: Vec::new() }
    }
}

impl Preferences {
    pub fn load(home: &Path) -> Self {
        store::read_text(&home.join(FILE)).ok().and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
    }

    /// Failing to remember a preference is not worth interrupting the author for.
    pub fn save(&self, home: &Path) {
        store::make_folder(home)
            .and_then(|()| store::write(&home.join(FILE), &serde_json::to_vec_pretty(self).unwrap_or_default()))
            .ok();
    }

    pub fn apply(&self, context: &Context) {
        context.set_theme(if self.is_dark { Theme::Dark } else { Theme::Light });
        context.set_zoom_factor(self.scale.clamp(0.6, 2.5));
    }

    pub fn remember(&mut self, path: &Path) {
        let path = path.to_owned();
        self.recent.retain(|other| *other != path);
        self.recent.insert(0, path);
        self.recent.truncate(MOST_RECENT);
    }
}
