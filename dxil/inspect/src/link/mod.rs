//! Whether Direct3D 12 would make one pipeline of some shaders. The validator sees one shader at a time,
//! and checks none of this.

mod rays;
mod root_signature;
mod signatures;
mod views;

use std::fmt;

use dxilc_container::{Container, PartName, ShaderFlags, ShaderKind};
pub use signatures::link_mismatches;

use crate::shader::{Error, Shader};
use crate::text::escaped;

/// One reason why shaders do not link.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mismatch {
    /// The input at fault, such as `TEXCOORD2`; `None` when it is about the stages as a whole.
    pub semantic: Option<String>,
    pub problem: String,
    /// The place among the containers of the one at fault. Of two stages, that is the later.
    pub container: usize,
}

impl Mismatch {
    fn new(container: usize, problem: impl Into<String>) -> Self {
        Self { semantic: None, problem: problem.into(), container }
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.semantic {
            Some(semantic) => write!(formatter, "{} {}", escaped(semantic), self.problem),
            None => formatter.write_str(&self.problem),
        }
    }
}

/// A shader of a pipeline.
struct Member<'a> {
    /// Its place in the caller's list.
    index: usize,
    shader: Shader<'a>,
}

impl Member<'_> {
    fn kind(&self) -> ShaderKind {
        self.shader.declared.program.kind
    }
}

/// What keeps containers from being one pipeline; nothing if they link. An error comes with the place of
/// the container that cannot be read.
///
/// They come in any order: graphics stages without a gap, a compute shader, or ray-tracing libraries.
/// A root signature may be among them. `views` is the pipeline's count of view instances. Without one it
/// is 2 if a shader reads the view ID, and otherwise there is no view instancing.
pub fn pipeline_mismatches(
    containers: &[&[u8]],
    views: Option<u32>,
) -> Result<Vec<Mismatch>, (usize, Error)> {
    use ShaderKind::*;
    const ORDER: [ShaderKind; 7] = [Vertex, Hull, Domain, Geometry, Amplification, Mesh, Pixel];
    let (mut members, mut roots) = (Vec::new(), Vec::new());
    for (index, bytes) in containers.iter().enumerate() {
        let container = Container::read(bytes).map_err(|error| (index, error.into()))?;
        let has_root = container.part(PartName::ROOT_SIGNATURE).is_some();
        if !has_root || container.parts.len() > 1 {
            members.push(Member { index, shader: Shader::open(bytes).map_err(|it| (index, it))? });
        }
        roots.extend(has_root.then_some((index, container)));
    }
    members.sort_by_key(|member| ORDER.iter().position(|&kind| kind == member.kind()));
    if members.iter().all(|member| member.kind() == Library) {
        return Ok(rays::mismatches(&members));
    }

    let mut mismatches = Vec::new();
    for (producer, consumer) in members.iter().zip(&members[1..]) {
        let found = link_mismatches(containers[producer.index], containers[consumer.index]);
        let found = found.map_err(|error| (consumer.index, error.into()))?;
        mismatches.extend(found.into_iter().map(|it| Mismatch { container: consumer.index, ..it }));
    }
    let reads_view = |member: &Member| member.shader.declared.flags.contains(ShaderFlags::VIEW_ID);
    let views = views.or(members.iter().any(reads_view).then_some(2));
    // Between stages that do not link, these would only repeat that.
    if let Some(views) = views.filter(|&views| views > 0 && mismatches.is_empty()) {
        mismatches = views::mismatches(&members, views)?;
    }
    mismatches.extend(root_signature::mismatches(&members, &roots));
    Ok(mismatches)
}
