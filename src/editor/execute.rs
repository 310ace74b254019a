//! Carries out intents and commands.

use std::collections::VecDeque;

use eframe::egui::Context;

use super::Editor;
use super::commands::{Command, Needs};
use super::dialogs::{self, Dialog};
use super::intent::{Cx, Destination, Intent, Purpose};
use super::panels::drawing;
use super::session::{Asked, Session, Stage, Tab};
use crate::samples;
use crate::world::{Index, Item, Kind, Profile, Request, World};

impl Editor {
    pub(super) fn can(&self, command: Command) -> bool {
        let Some(session) = &self.session else { return command.needs() == Needs::Nothing };
        let drawing = session.sheet().filter(|_| session.stage == Stage::Drawing);
        match command.needs() {
            _ if matches!(command, Command::Undo | Command::Redo) => {
                session.document.can_travel(command == Command::Undo)
            }
            Needs::Nothing | Needs::World => true,
            Needs::Picture => session.subject().is_some(),
            Needs::Drawing => drawing.is_some(),
            Needs::Selection => {
                drawing.is_some_and(|sheet| !sheet.canvas.selection.is_empty() || sheet.canvas.selected_wire.is_some())
            }
            Needs::Storyline => session.storyline().is_some(),
            Needs::Result => session.stage == Stage::Review && session.subject().is_some(),
        }
    }

    /// The edits of one frame are one undo step. If one is refused, none is made.
    pub(super) fn apply(&mut self, context: &Context, intents: Vec<Intent>) {
        let mut queue = VecDeque::from(intents);
        while !queue.is_empty() {
            context.request_repaint();
            let (edits, others): (Vec<_>, Vec<_>) =
                queue.drain(..).partition(|intent| matches!(intent, Intent::Edit(..)));
            if let Some(document) =
                self.session.as_mut().map(|session| &mut session.document).filter(|_| !edits.is_empty())
            {
                let (mut world, mut typing) = (World::clone(&document.world), None);
                let made = edits.into_iter().try_for_each(|edit| {
                    if let Intent::Edit(id, change) = edit {
                        typing = typing.or(id);
                        queue.extend(change(&mut world)?);
                    }
                    Ok(())
                });
                match made {
                    Ok(()) => {
                        world.propagate(&document.world);
                        document.commit(world, typing);
                    }
                    Err(refusal) => queue = VecDeque::from([Intent::Notice(refusal)]),
                }
            }
            others.into_iter().for_each(|intent| queue.extend(self.carry_out(context, intent)));
        }
    }

    fn carry_out(&mut self, context: &Context, intent: Intent) -> Vec<Intent> {
        match (intent, self.session.as_mut()) {
            (Intent::Run(command), _) => {
                let world = self.session.as_ref().map(|session| session.document.world.clone()).unwrap_or_default();
                let colours = super::kit::theme::colours(self.preferences.is_dark);
                let mut cx = Cx { index: &Index::new(&world), colours, intents: Vec::new(), typing: None };
                self.run(context, &mut cx, command);
                return cx.intents;
            }
            (Intent::Show(dialog), _) => self.dialog = Some(dialog),
            (Intent::Notice(text), _) => self.notice = Some((text, None)),
            (Intent::GoTo(destination), _) => self.go_to(context, destination),
            (Intent::Leave(destination), _) => self.leave_for(context, destination),
            (Intent::SaveThen(next), _) => self.save_then(context, None, next),
            (Intent::AskForPath(purpose), _) => self.ask_for_path(context, purpose),
            (Intent::UsePath(purpose, path), _) => self.use_path(context, purpose, path),
            (Intent::Rename(item, name), Some(session)) => session.rename(&item, &name),
            (Intent::Open(item), Some(session)) => session.open(&item),
            (Intent::Enter(item), Some(session)) => {
                let trail = session
                    .sheet()
                    .map(|sheet| [sheet.trail.as_slice(), std::slice::from_ref(&sheet.item)].concat())
                    .unwrap_or_default();
                session.open(&item);
                session.drawing().into_iter().for_each(|sheet| {
                    sheet.trail = trail.iter().take_while(|outer| **outer != sheet.item).cloned().collect()
                });
            }
            (Intent::Select(cards), Some(session)) => {
                session.canvas().into_iter().for_each(|canvas| canvas.select(cards.clone()))
            }
            (Intent::Reveal(item, card), Some(session)) => {
                item.iter().for_each(|item| session.open(item));
                match session.drawing() {
                    Some(sheet) => sheet.sought = Some(card),
                    None => session.canvas().into_iter().for_each(|canvas| canvas.reveal(&card)),
                }
            }
            (Intent::Plan(asked), Some(session)) => session.start_planning(context, asked),
            (Intent::Accept { name }, Some(session)) => {
                return session.accept(&name).map(Intent::Notice).into_iter().collect();
            }
            (Intent::PlayFrom(step), Some(session)) => {
                session.start_play().into_iter().for_each(|play| play.start_from(&step))
            }
            (Intent::Edit(..), _) | (_, None) => {}
        }
        Vec::new()
    }

    fn run(&mut self, context: &Context, cx: &mut Cx, command: Command) {
        use Command::*;
        let before = self.preferences.clone();
        match command {
            New => cx.ask(Intent::GoTo(Destination::Empty)),
            NewWithVerbs => cx.ask(Intent::GoTo(Destination::Starter)),
            Close => cx.ask(Intent::GoTo(Destination::Start)),
            Quit => cx.ask(Intent::GoTo(Destination::Exit)),
            Tour => cx.intents.extend(
                samples::ALL
                    .iter()
                    .position(|sample| sample.tour.is_some())
                    .map(|at| Intent::GoTo(Destination::Tour(at))),
            ),
            Open => cx.ask(Intent::AskForPath(Purpose::Open)),
            Save => cx.ask(Intent::SaveThen(None)),
            SaveAs => cx.ask(Intent::AskForPath(Purpose::SaveAs(None))),
            Import => self.dialog = Some(Dialog::Import(Box::default())),
            Search => self.dialog = Some(Dialog::Search(dialogs::Search::new(self, cx.index))),
            Shortcuts => self.dialog = Some(Dialog::Shortcuts),
            Legend => self.dialog = Some(Dialog::Legend),
            Analogies => self.dialog = Some(Dialog::Explorer(dialogs::Explorer::new(cx.world(), None))),
            Theme => self.preferences.is_dark ^= true,
            Snap => self.preferences.snaps ^= true,
            Larger => self.preferences.scale = (self.preferences.scale + 0.1).min(2.5),
            Smaller => self.preferences.scale = (self.preferences.scale - 0.1).max(0.6),
            _ => self.session.iter_mut().for_each(|session| session.run(context, cx, command)),
        }
        if self.preferences != before {
            self.preferences.apply(context);
            self.preferences.save(&self.surroundings.home);
        }
    }

    pub(super) fn paste(&mut self, cx: &mut Cx, text: &str) {
        self.session.as_mut().and_then(Session::drawing).into_iter().for_each(|sheet| drawing::paste(cx, sheet, text));
    }

    pub(super) fn nudge(&mut self, cx: &mut Cx, x: f32, y: f32) {
        self.session.as_mut().and_then(Session::drawing).into_iter().for_each(|sheet| drawing::nudge(cx, sheet, x, y));
    }
}

impl Session {
    fn run(&mut self, context: &Context, cx: &mut Cx, command: Command) {
        use Command::*;
        let adapting = |profile: Profile| {
            self.storyline().map(|item| {
                Intent::Plan(Asked::Adapt { storyline: item.name, profile, invents: command == Invent, detour: None })
            })
        };
        match (command, self.review.as_ref().map(|review| review.length())) {
            (Undo | Redo, _) => self.document.travel(command == Undo),
            (Export, _) => cx
                .intents
                .extend(self.subject().map(|subject| Intent::Show(Dialog::Export(dialogs::Export::new(subject))))),
            (Problems, _) => self.tab = Tab::Problems,
            (CloseTab, _) if self.stage == Stage::Drawing => self.close_sheet(self.front),
            (CloseTab, _) => (self.review, self.stage) = (None, Stage::Drawing),
            (Generate, _) => self.generate(cx),
            (Adapt | Invent | Complete, _) => cx.intents.extend(adapting(self.requirements.clone())),
            (Variants, _) => cx.intents.extend(self.storyline().map(|item| Intent::Plan(Asked::Variants(item.name)))),
            (Play, _) => self.tab = Tab::Play,
            (Stuck, _) => self.start_play().into_iter().for_each(|play| play.look_for_traps(context)),
            (FirstDecision | LastDecision | Back | Forward | Watch, Some(length)) => {
                self.tab = Tab::Steps;
                let Some(review) = &mut self.review else { return };
                match command {
                    Watch => return review.toggle_playing(context.input(|input| input.time)),
                    Back | Forward => review.step(command == Forward),
                    _ => review.position = if command == LastDecision { length } else { 0 },
                }
                review.playing = None;
            }
            (Fit | ZoomIn | ZoomOut | ActualSize | NextCard | PreviousCard, _) => {
                let Some(canvas) = self.canvas() else { return };
                match command {
                    Fit => canvas.camera.is_fitting = true,
                    ActualSize => canvas.camera.zoom_by(1.0 / canvas.camera.zoom),
                    ZoomIn | ZoomOut => canvas.camera.zoom_by(2f32.powf(if command == ZoomIn { 0.5 } else { -0.5 })),
                    _ => canvas.select_next(command == NextCard),
                }
            }
            _ => self.drawing().into_iter().for_each(|sheet| drawing::run(context, cx, sheet, command)),
        }
    }

    /// Uses the wish in the inspector, or the last one asked, or the world's first. With none, it starts one.
    fn generate(&mut self, cx: &mut Cx) {
        let world = cx.world();
        let inspected = self.inspected.as_ref().filter(|item| item.kind == Kind::Request).map(|item| &item.name);
        let last = self.review.as_ref().and_then(|review| {
            if let Some(Asked::Gadget(request, _)) = &review.asked { Some(&request.name) } else { None }
        });
        let Some(request) = inspected.or(last).and_then(|name| world.request(name)).or(world.requests.first()) else {
            return cx.try_edit(|world| {
                let name = world.requests.push_mut(Request { name: "wish".into(), ..Request::default() }).name.clone();
                Ok(Some(Intent::Open(Item::new(Kind::Request, name))))
            });
        };
        if request.goals.is_empty() {
            self.open(&Item::new(Kind::Request, request.name.clone()));
            cx.ask(Intent::Notice("First say what the gadget must bring about, on the right.".to_owned()));
        } else if world.frames.len() == world.gadgets.len() && dialogs::has_open_questions(world, request) {
            cx.ask(Intent::Show(Dialog::Questions(request.name.clone())));
        } else {
            cx.ask(Intent::Plan(Asked::Gadget(request.clone(), None)));
        }
    }
}
