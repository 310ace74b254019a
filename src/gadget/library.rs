//! Lends the library of everyday objects to another world, in that world's own words.

use crate::world::{Action, Index, Item, Kind, Name, Predicate, Request, THING, World, fresh_name, loose};

/// A word of the author's that the library does not know.
#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    /// A type or a predicate. The answer goes in its `like`.
    pub item: Item,
    /// The library's words that it could be like, likeliest first.
    pub options: Vec<Name>,
}

/// Whether two predicates could be one: as many slots, with people in the same places.
fn could_be_one(own: (&Index, &Predicate), theirs: (&Index, &Predicate)) -> bool {
    let people = |(index, predicate): (&Index, &Predicate)| {
        predicate.params.iter().map(|param| index.is_person(&param.kind)).collect::<Vec<_>>()
    };
    let (a, b) = (people(own), people(theirs));
    a.len() == b.len() && (a == b || !a.iter().eq(b.iter().rev()))
}

/// The author's world with the library in it.
pub fn borrow(world: &World, library: &World) -> World {
    let (own, theirs) = (Index::new(world), Index::new(library));
    let mut lent = library.clone();
    lent.retain(|kind, name| match kind {
        Kind::Frame => world.frame(name).is_none(),
        _ => matches!(kind, Kind::Type | Kind::Predicate | Kind::Action),
    });
    let mut merged = world.clone();
    let step_aside = |lent: &mut World, kind: Kind, name: &Name| {
        let other = fresh_name(&format!("everyday-{name}"), |name| lent.is_taken(kind, name));
        lent.rename(&Item::new(kind, name.clone()), &other);
    };
    let is_described = |kind: &crate::world::Type| {
        !kind.attributes.is_empty()
            || !kind.relations.is_empty()
            || world.frames.iter().any(|frame| frame.cast.iter().any(|slot| slot.kind == kind.name))
    };
    for (kind, model) in world.types.iter().filter_map(|kind| Some((kind, theirs.type_named(&kind.name)?))) {
        let fits_as_is = model.parents.iter().all(|parent| own.is_a(&kind.name, parent));
        if (is_described(kind) || kind.like.is_some()) && !fits_as_is && !model.person {
            step_aside(&mut lent, Kind::Type, &kind.name);
        }
    }
    for predicate in &world.predicates {
        let meant = predicate.like.as_ref().unwrap_or(&predicate.name);
        let is_one = theirs.predicate(meant).is_some_and(|model| could_be_one((&own, predicate), (&theirs, model)));
        if lent.predicate(&predicate.name).is_some() && !(is_one && *meant == predicate.name) {
            step_aside(&mut lent, Kind::Predicate, &predicate.name);
        }
        if is_one && *meant != predicate.name && own.predicate(meant).is_none() {
            lent.rename(&Item::new(Kind::Predicate, meant.clone()), &predicate.name);
        }
    }
    for action in &mut merged.actions {
        match lent.action(&action.name) {
            Some(model) if *action == (Action { scripted: action.scripted, ..model.clone() }) => {
                action.scripted = model.scripted
            }
            Some(_) => step_aside(&mut lent, Kind::Action, &action.name),
            None => {}
        }
    }
    inherit_types(&mut merged, &own, &lent, is_described);
    let models: Vec<Option<Predicate>> = merged
        .predicates
        .iter()
        .map(|p| lent.predicate(&p.name).or(lent.predicate(p.like.as_ref()?)).cloned())
        .collect();
    merged.absorb(lent);
    inherit_predicates(&mut merged, models);
    merged
}

fn inherit_types(merged: &mut World, own: &Index, lent: &World, is_described: impl Fn(&crate::world::Type) -> bool) {
    let person = lent.types.iter().find(|kind| kind.person).map(|kind| &kind.name);
    for kind in &mut merged.types {
        let namesake = lent.type_named(&kind.name);
        let model = kind.like.as_ref().and_then(|like| lent.type_named(like)).or(namesake);
        let mut parents: Vec<&Name> = model.into_iter().flat_map(|model| &model.parents).collect();
        if let Some(model) = model.filter(|_| kind.like.is_some() || !is_described(kind)) {
            kind.attributes.extend(model.attributes.iter().cloned());
            kind.relations.extend(model.relations.iter().cloned());
            // Being like the most general sort of thing, such as a place, is being one.
            parents.extend((model.parents.is_empty() || model.person).then_some(&model.name));
        }
        parents.extend(person.filter(|_| kind.person));
        for parent in parents {
            if !own.is_a(&kind.name, parent) && !own.is_a(parent, &kind.name) && !kind.parents.contains(parent) {
                kind.parents.push(parent.clone());
            }
        }
        kind.person |= namesake.is_some_and(|namesake| namesake.person);
    }
}

/// Gives the author's predicates their models' roles and signatures, and slots wide enough for both.
fn inherit_predicates(merged: &mut World, models: Vec<Option<Predicate>>) {
    let before = World { types: merged.types.clone(), ..World::default() };
    let index = Index::new(&before);
    for (predicate, model) in merged.predicates.iter_mut().zip(models) {
        let Some(model) = model.filter(|model| model.params.len() == predicate.params.len()) else { continue };
        if predicate.signature.is_empty() {
            predicate.signature.clone_from(&model.signature);
            for name in predicate.signature.iter_mut().flat_map(|part| part.args.iter_mut().chain(&mut part.by)) {
                model
                    .params
                    .iter()
                    .position(|param| param.name == *name)
                    .into_iter()
                    .for_each(|at| name.clone_from(&predicate.params[at].name));
            }
        }
        if predicate.attributes.is_empty() {
            predicate.attributes = model.attributes;
        }
        predicate.waivable |= model.waivable;
        for (param, theirs) in predicate.params.iter_mut().zip(model.params) {
            param.role = param.role.take().or(theirs.role);
            if !index.is_a(&theirs.kind, &param.kind) {
                param.kind = if index.is_a(&param.kind, &theirs.kind) { theirs.kind } else { THING.into() };
            }
        }
    }
}

/// What to ask the author before a wish can be matched with the library.
pub fn questions(world: &World, library: &World, request: &Request) -> Vec<Question> {
    let (own, theirs) = (Index::new(world), Index::new(library));
    let mut questions: Vec<Question> = Vec::new();
    let mut ask = |kind: Kind, name: &Name, mut options: Vec<(f64, &Name)>| {
        options.iter_mut().for_each(|(score, option)| *score += strsim::jaro_winkler(&loose(name), &loose(option)));
        options.sort_by(|a, b| b.0.total_cmp(&a.0));
        let item = Item::new(kind, name.clone());
        if questions.iter().all(|question| question.item != item) {
            questions.push(Question { item, options: options.into_iter().map(|(_, option)| option.clone()).collect() });
        }
    };
    for condition in request.goals.iter().chain(&request.given) {
        let is_known = |p: &Predicate| {
            p.like.is_none()
                && (!p.signature.is_empty()
                    || theirs.predicate(&p.name).is_some_and(|model| could_be_one((&own, p), (&theirs, model))))
        };
        if let Some(predicate) = own.predicate(&condition.predicate).filter(|predicate| !is_known(predicate)) {
            let people = |model: &Predicate| {
                let mut pairs = predicate.params.iter().zip(&model.params);
                f64::from(pairs.all(|(mine, other)| {
                    own.is_person(&mine.kind) == theirs.is_person(&other.kind) || other.kind == THING
                }))
            };
            let is_purpose = |model: &Predicate| {
                library.frames.iter().any(|frame| frame.plot.goal.iter().any(|goal| goal.predicate == model.name))
            };
            let models = library.predicates.iter().filter(|model| could_be_one((&own, predicate), (&theirs, model)));
            ask(
                Kind::Predicate,
                &predicate.name,
                models.map(|model| (people(model) + 0.3 * f64::from(is_purpose(model)), &model.name)).collect(),
            );
        }
        for kind in condition.args.iter().filter_map(|arg| own.type_named(own.type_of(arg, &[])?)) {
            let is_known = |name: &&str| {
                theirs.type_named(name).is_some()
                    || own.type_named(name).is_some_and(|above| above.person || !above.attributes.is_empty())
            };
            if kind.like.is_some() || !own.lineage(&kind.name).iter().any(is_known) {
                ask(Kind::Type, &kind.name, library.types.iter().map(|model| (0.0, &model.name)).collect());
            }
        }
    }
    questions
}
