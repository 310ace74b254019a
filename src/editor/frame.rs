//! One frame: gather input, draw the views, then apply what they asked for.

use eframe::egui::{self, Align2, Area, CentralPanel, Context, Frame, Id, Margin, Order, Panel, Ui, ViewportCommand};

use super::Editor;
use super::intent::Cx;
use super::kit::{theme, widgets};
use super::panels;
use super::session::{Session, Stage, Tab};
use crate::world::Index;

const NOTICE_SECONDS: f64 = 6.0;

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let context = ui.ctx().clone();
        let world = self.session.as_ref().map(|session| session.document.world.clone()).unwrap_or_default();
        let index = Index::new(&world);
        let mut cx = Cx { index: &index, colours: theme::of(ui), intents: Vec::new(), typing: None };
        if let Some(error) = self.session.as_mut().and_then(|session| session.refresh(&context, &index)) {
            self.alarm = Some(error);
        }
        self.listen(&context, &mut cx);
        let bar = Frame::new().fill(cx.colours.panel).inner_margin(Margin::symmetric(8, 6));
        Panel::top("toolbar").frame(bar).show(ui, |ui| panels::toolbar::show(ui, &mut cx, self));
        panels::banners::show(ui, &mut cx, self);
        match &mut self.session {
            Some(session) => workspace(ui, &mut cx, session, self.preferences.snaps),
            None => panels::start::show(ui, &mut cx, &mut self.gallery, &self.preferences.recent, &mut self.rescued),
        }
        if let Some(mut dialog) = self.dialog.take() {
            self.dialog = dialog.show(&context, &mut cx, self).then_some(dialog);
        }
        self.show_notice(&context);
        self.apply(&context, cx.intents);
        self.retitle(&context);
    }
}

fn workspace(ui: &mut Ui, cx: &mut Cx, session: &mut Session, snaps: bool) {
    let side = Frame::new().fill(cx.colours.panel).inner_margin(Margin { left: 12, right: 4, top: 8, bottom: 4 });
    let (most, is_playing) = (ui.available_width() / 2.5, session.tab == Tab::Play);
    if session.stage == Stage::Drawing {
        let panel = Panel::left("library").frame(side.inner_margin(6)).default_size(208.0).size_range(150.0..=most);
        panel.show(ui, |ui| panels::library::show(ui, cx, session));
    }
    if session.stage != Stage::Variants {
        Panel::right("inspector")
            .frame(side)
            .default_size(312.0)
            .size_range(260.0..=most.max(260.0))
            .show(ui, |ui| panels::inspector::show(ui, cx, session));
        let panel = Panel::bottom(("tabs", is_playing))
            .frame(side)
            .resizable(true)
            .default_size(if is_playing { ui.available_height() * 0.42 } else { 190.0 })
            .size_range(40.0..=ui.available_height() * 0.7);
        panel.show(ui, |ui| panels::tabs::show(ui, cx, session));
    }
    CentralPanel::no_frame().show(ui, |ui| panels::stage::show(ui, cx, session, snaps));
}

impl Editor {
    fn show_notice(&mut self, context: &Context) {
        let now = context.input(|input| input.time);
        self.notice.take_if(|(_, since)| now - *since.get_or_insert(now) > NOTICE_SECONDS);
        let Some((text, since)) = &self.notice else { return };
        context.request_repaint_after_secs((since.unwrap_or(now) + NOTICE_SECONDS - now) as f32 + 0.1);
        Area::new(Id::unique(("notice", text)))
            .order(Order::Tooltip)
            .interactable(false)
            .anchor(Align2::CENTER_TOP, [0.0, 84.0])
            .show(context, |ui| {
                Frame::popup(ui.style()).inner_margin(10).show(ui, |ui| {
                    ui.set_max_width(560.0);
                    widgets::prose(ui, egui::RichText::new(text).color(theme::of(ui).strong));
                });
            });
    }

    fn retitle(&mut self, context: &Context) {
        let title = self.session.as_ref().map_or("Questwright".to_owned(), |session| {
            format!(
                "{}{} – Questwright",
                session.document.name(),
                if session.document.is_dirty() { " (unsaved)" } else { "" }
            )
        });
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}
