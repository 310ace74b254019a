//! Turns what is done on a canvas into edits of the world.

use eframe::egui::{Context, Ui, ViewportCommand};

use super::toolbar::menu_item;
use crate::editor::canvas::{Event, Grip, Rules};
use crate::editor::commands::Command;
use crate::editor::dialogs::{AddStep, Dialog, Naming};
use crate::editor::intent::{Cx, Intent};
use crate::editor::session::Sheet;
use crate::formats::{read_world, write_world};
use crate::layout::{CARD_WIDTH, Card, CardKind, Point, Scene, WireKind};
use crate::world::drawing::{End, Refusal};
use crate::world::{Item, Kind, Name, Position, Refinement, World};

const NUDGE: f32 = 16.0;

fn end(scene: &Scene, grip: Grip) -> End {
    let card = &scene.cards[grip.card];
    End {
        card: card.id.clone(),
        condition: grip.pin.map(|pin| (if grip.is_outlet { &card.gives } else { &card.needs })[pin].condition.clone()),
    }
}

/// An edit during which no card moves, although the picture would be laid out otherwise now.
pub fn in_place(
    sheet: &Sheet,
    change: impl FnOnce(&mut World, &Item) -> Result<Option<Intent>, Refusal> + 'static,
) -> Intent {
    let (item, corners) = (sheet.item.clone(), sheet.corners());
    let edit = move |world: &mut World| {
        let moved: rustc_hash::FxHashSet<&Name> = corners.iter().map(|(id, ..)| id).collect();
        world.positions.retain(|position| position.0 != item || !moved.contains(&position.1));
        world.positions.extend(corners.iter().map(|(id, x, y)| Position(item.clone(), id.clone(), *x, *y)));
        world.sort_positions();
        change(world, &item)
    };
    Intent::Edit(None, Box::new(edit))
}

fn place(cx: &mut Cx, sheet: &Sheet, corners: Vec<(Name, Point)>) {
    let item = sheet.item.clone();
    cx.edit(move |world| {
        corners.iter().for_each(|(id, corner)| world.place(&item, id, corner.x.round() as i32, corner.y.round() as i32))
    });
}

fn rearrange(cx: &mut Cx, sheet: &Sheet, corner: impl Fn(Point) -> Point) {
    let cards = sheet.canvas.selected_leaves().into_iter().map(|at| &sheet.canvas.scene.cards[at]);
    place(cx, sheet, cards.map(|card| (card.id.clone(), corner(card.rect.min))).collect());
}

pub fn nudge(cx: &mut Cx, sheet: &mut Sheet, x: f32, y: f32) {
    if sheet.canvas.selection.is_empty() {
        return sheet.canvas.camera.pan([-x * 4.0 * NUDGE, -y * 4.0 * NUDGE].into());
    }
    rearrange(cx, sheet, |corner| corner.moved(Point::new(x * NUDGE, y * NUDGE)));
}

/// The recipe or the gadget's frame that a card opens into.
pub fn inside(world: &World, canvas: &Item, id: &Name) -> Option<Item> {
    let step = world.plot(canvas)?.step(id)?;
    let gadget = world
        .gadgets
        .iter()
        .find(|gadget| gadget.action == step.call.name)
        .map(|gadget| Item::new(Kind::Gadget, gadget.name.clone()));
    let first = world.recipes.iter().find(|recipe| recipe.action == step.call.name).map(|recipe| &recipe.name);
    gadget.or(step.recipe.as_ref().or(first).map(|recipe| Item::new(Kind::Recipe, recipe.clone())))
}

fn offer_steps(cx: &mut Cx, sheet: &Sheet, at: Point, held: Option<Grip>) {
    let corner =
        Point::new(at.x - if held.is_some_and(|held| !held.is_outlet) { CARD_WIDTH } else { 0.0 }, at.y - 24.0);
    let held = held.map(|grip| (end(&sheet.canvas.scene, grip), !grip.is_outlet));
    cx.ask(Intent::Show(Dialog::AddStep(AddStep::new(
        cx.index,
        &sheet.item,
        corner,
        sheet.canvas.on_screen(at),
        held,
    ))));
}

pub fn show(ui: &mut Ui, cx: &mut Cx, sheet: &mut Sheet, snaps: bool) {
    let (index, slots) = (cx.index, std::cell::OnceCell::new());
    let fits = |scene: &Scene, from: Grip, to: Grip| match (end(scene, from).condition, end(scene, to).condition) {
        (Some(effect), Some(need)) => index
            .fit(&effect, &need, slots.get_or_init(|| index.open_slots(&sheet.item)), index.given_slots(&sheet.item))
            .is_some(),
        (None, Some(_)) => scene.cards[from.card].kind == CardKind::Start,
        (Some(_), None) => scene.cards[to.card].kind == CardKind::Ending,
        (None, None) => {
            [from, to].iter().all(|grip| !matches!(scene.cards[grip.card].kind, CardKind::Start | CardKind::Ending))
        }
    };
    let (response, event) = sheet.canvas.show(ui, Rules { is_editable: true, snaps, fits: &fits });
    if response.clicked()
        && event.is_none()
        && sheet.canvas.selection.is_empty()
        && sheet.canvas.selected_wire.is_none()
    {
        cx.ask(Intent::Open(sheet.item.clone()));
    }
    response.context_menu(|ui| {
        use Command::*;
        let commands: &[Command] = match (sheet.canvas.selection.len(), &sheet.canvas.selected_wire) {
            (0, None) => &[AddStep, AddNote, Paste, SelectAll, AutoLink, Tidy, Fit],
            (0, Some(_)) => &[Delete],
            (1, _) => &[Enter, Fold, Cut, Copy, Duplicate, Delete, MakeRecipe],
            _ => &[MakeRecipe, AlignLeft, AlignTop, Cut, Copy, Duplicate, Delete],
        };
        ui.set_min_width(220.0);
        commands.iter().for_each(|&command| menu_item(ui, cx, command, true));
    });
    let scene = &sheet.canvas.scene;
    match event {
        Some(Event::Moved(corners)) => place(cx, sheet, corners),
        Some(Event::Wired { from, to, is_closure }) => {
            let (from, to) = (end(scene, from), end(scene, to));
            cx.ask(in_place(sheet, move |world, canvas| match (&from.condition, &to.condition) {
                (None, None) => {
                    world.order(canvas, &from.card, &to.card, is_closure && canvas.kind == Kind::Frame).map(|()| None)
                }
                _ => world.connect_or_teach(canvas, &from, &to).map(|()| None),
            }));
        }
        Some(Event::DroppedWire(held, at)) => offer_steps(cx, sheet, at, Some(held)),
        Some(Event::DoubleClicked(None, at)) => offer_steps(cx, sheet, at, None),
        Some(Event::DoubleClicked(Some(card), _)) => {
            cx.intents.extend(inside(cx.world(), &sheet.item, &scene.cards[card].id).map(Intent::Enter))
        }
        Some(Event::ToggledFold(card)) => {
            sheet.toggle_folds(&[scene.cards[card].id.clone()]);
            ui.request_repaint();
        }
        None => {}
    }
}

fn clipping(world: &World, sheet: &Sheet) -> Option<World> {
    let (scene, cards) = (&sheet.canvas.scene, Vec::from_iter(sheet.canvas.selection.iter().cloned()));
    let card = |id: &Name| {
        scene.card_of(id).map(|at| &scene.cards[at]).filter(|card| card.id == *id && card.kind != CardKind::Box)
    };
    world.copy_cards(&sheet.item, &cards, |id| card(id).map(|card| (card.rect.min.x as i32, card.rect.min.y as i32)))
}

fn put(cx: &mut Cx, sheet: &Sheet, clipping: World, at: Point) {
    cx.ask(in_place(sheet, move |world, canvas| {
        Ok(Some(Intent::Select(world.paste_cards(canvas, clipping, (at.x as i32, at.y as i32))?)))
    }));
}

pub fn paste(cx: &mut Cx, sheet: &Sheet, text: &str) {
    match read_world(text) {
        Ok(clipping) => put(cx, sheet, clipping, sheet.canvas.spot()),
        Err(_) => cx.ask(Intent::Notice("The clipboard holds no cards.".to_owned())),
    }
}

fn delete(cx: &mut Cx, sheet: &Sheet) {
    let (cards, wire) = (Vec::from_iter(sheet.canvas.selection.iter().cloned()), sheet.canvas.selected_wire.clone());
    cx.ask(in_place(sheet, move |world, canvas| {
        match wire.zip(world.plot_mut(canvas)) {
            Some((WireKind::Causal(link), plot)) => plot.apply(&Refinement::Unlink(link)),
            Some((WireKind::Temporal(before, after), plot)) => plot.apply(&Refinement::Unorder(before, after)),
            Some((WireKind::Closure(id), plot)) => plot.step_mut(&id).into_iter().for_each(|step| step.closes = None),
            Some((WireKind::Projection, _)) | None => world.delete_cards(canvas, &cards)?,
        }
        Ok(None)
    }));
}

pub fn run(context: &Context, cx: &mut Cx, sheet: &mut Sheet, command: Command) {
    let (canvas, item) = (&sheet.canvas, sheet.item.clone());
    let selected = canvas
        .selected_leaves()
        .into_iter()
        .map(|at| canvas.scene.cards[at].rect)
        .reduce(|all, rect| all.union(rect))
        .unwrap_or_default();
    match command {
        Command::Copy | Command::Cut => {
            clipping(cx.world(), sheet).iter().for_each(|clipping| context.copy_text(write_world(clipping)));
            cx.intents.extend((command == Command::Cut).then_some(Intent::Run(Command::Delete)));
        }
        Command::Paste => context.send_viewport_cmd(ViewportCommand::RequestPaste),
        Command::Duplicate => clipping(cx.world(), sheet)
            .into_iter()
            .for_each(|copy| put(cx, sheet, copy, Point::new(selected.min.x, selected.max.y + 64.0))),
        Command::Delete => delete(cx, sheet),
        Command::SelectAll => cx.ask(Intent::Select(canvas.scene.cards.iter().map(|card| card.id.clone()).collect())),
        Command::AddStep => offer_steps(cx, sheet, canvas.spot(), None),
        Command::AddNote => {
            let at = canvas.spot();
            cx.try_edit(move |world| {
                let id = world.add_sticky(&item, "Note".to_owned());
                world.place(&item, &id, at.x as i32, at.y as i32);
                Ok(Some(Intent::Select(vec![id])))
            });
        }
        Command::MakeRecipe => {
            cx.ask(Intent::Show(Dialog::Name(Naming::of_selection(canvas.selection.iter().cloned().collect()))))
        }
        Command::AutoLink => cx.ask(in_place(sheet, |world, canvas| match world.auto_link(canvas, &|_| true) {
            0 => Err("No open need has just one thing that could meet it.".to_owned()),
            count => Ok(Some(Intent::Notice(format!("Linked {count}.")))),
        })),
        Command::Enter => {
            let inner = canvas.selection.first().and_then(|id| inside(cx.world(), &item, id));
            cx.ask(inner.map_or(
                Intent::Notice("Only a quest, a task or a gadget opens into more steps.".to_owned()),
                Intent::Enter,
            ));
        }
        Command::Fold => {
            let is_meant = |card: &&Card| {
                card.is_box()
                    && if canvas.selection.is_empty() {
                        card.parent.is_none()
                    } else {
                        canvas.selection.contains(&card.id)
                    }
            };
            sheet.toggle_folds(
                &canvas.scene.cards.iter().filter(is_meant).map(|card| card.id.clone()).collect::<Vec<_>>(),
            );
        }
        Command::AlignLeft => rearrange(cx, sheet, |corner| Point::new(selected.min.x, corner.y)),
        Command::AlignTop => rearrange(cx, sheet, |corner| Point::new(corner.x, selected.min.y)),
        Command::Tidy => {
            sheet.canvas.camera.is_fitting = true;
            cx.edit(move |world| {
                world.positions.retain(|at| {
                    at.0 != item || world.stickies.iter().any(|sticky| sticky.on == item && sticky.id == at.1)
                })
            });
        }
        _ => {}
    }
}
