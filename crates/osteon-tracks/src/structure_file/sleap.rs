//! SLEAP's skeleton JSON, which is jsonpickle: an object is spelled out once, and later referred to
//! by its place in the order of appearance.

use osteon_structure::Structure;
use serde_json::Value;

use super::from_edges;
use crate::Error;

const SYMMETRY: u64 = 2;

#[derive(Clone)]
enum Object {
    Node(String),
    EdgeType(u64),
}

/// The graph in a skeleton file, a template, a training configuration or a list of one.
pub(super) fn graph(json: &Value) -> Option<&Value> {
    let places = [
        "",
        "/nx_graph",
        "/0",
        "/0/nx_graph",
        "/data/labels/skeletons/0",
        "/data/labels/skeletons/0/nx_graph",
    ];
    places
        .iter()
        .filter_map(|place| json.pointer(place))
        .find(|graph| graph["links"].is_array() && graph["nodes"].is_array())
}

#[derive(Default)]
struct Objects(Vec<Object>);

impl Objects {
    fn resolve(&mut self, value: &Value) -> Option<Object> {
        if let Some(id) = value["py/id"].as_u64() {
            return self.0.get(usize::try_from(id).ok()?.checked_sub(1)?).cloned();
        }
        let name = ["/py~1state/py~1tuple/0", "/py~1state/name", "/name"]
            .iter()
            .find_map(|place| value.pointer(place)?.as_str());
        let edge_type =
            || value.pointer("/py~1reduce/1/py~1tuple/0")?.as_u64().map(Object::EdgeType);
        self.0.push(name.map(|name| Object::Node(name.to_owned())).or_else(edge_type)?);
        self.0.last().cloned()
    }

    fn node(&mut self, value: &Value) -> Result<Option<String>, Error> {
        let Some(Object::Node(name)) = self.resolve(value) else { return Ok(None) };
        crate::text::check_name(&name).map_err(Error::invalid)?;
        Ok(Some(name))
    }
}

pub(super) fn read(graph: &Value) -> Result<Structure, Error> {
    let (mut objects, mut edges, mut pairs) = (Objects::default(), Vec::new(), Vec::new());
    let unreadable = |what: &str, index: usize| {
        Error::invalid(format!(
            "{what} {} of the SLEAP skeleton refers to nothing that comes before it",
            index + 1
        ))
    };
    let list = |name: &str| graph[name].as_array().into_iter().flatten().enumerate();
    for (index, link) in list("links") {
        match (
            objects.node(&link["source"])?,
            objects.node(&link["target"])?,
            objects.resolve(&link["type"]),
        ) {
            (Some(from), Some(to), Some(Object::EdgeType(SYMMETRY))) => pairs.push([from, to]),
            (Some(from), Some(to), Some(Object::EdgeType(_))) => {
                edges.push((link["edge_insert_idx"].as_u64(), [from, to]))
            }
            _ => return Err(unreadable("link", index)),
        }
    }
    let points = list("nodes")
        .map(|(index, node)| objects.node(&node["id"])?.ok_or_else(|| unreadable("node", index)));
    let points = points.collect::<Result<Vec<_>, _>>()?;
    edges.sort_by_key(|(inserted, _)| *inserted);
    from_edges(&points, &edges.into_iter().map(|(_, ends)| ends).collect::<Vec<_>>(), &pairs)
}
