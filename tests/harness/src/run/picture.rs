//! Writes the pictures of a failed run: the original's, ours, and their difference.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::compare::Contents;
use super::plan::{Plan, Texture};
use super::values::Encoding;

/// Writes PNG files for each texture that differs, and gives their paths.
/// With no original, writes ours alone, for each texture that changed.
pub(super) fn write_all(
    folder: &Path,
    plan: &Plan,
    original: Option<&Contents>,
    ours: &Contents,
) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for (index, resource) in plan.resources.iter().enumerate() {
        let Some(texture) = plan.texture(index) else { continue };
        let reference = original.map_or(&texture.texels, |original| &original[index]);
        if *reference == ours[index] {
            continue;
        }
        let mut pictures = vec![("dxil", colours(texture, &ours[index]))];
        if original.is_some() {
            let before = colours(texture, reference);
            // Any difference at all must be seen, so the least is drawn at a quarter of white.
            let stress = |(a, b): (&[f64; 4], &[f64; 4])| {
                let most = a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
                [if a == b { 0.0 } else { 0.25 + most * 4.0 }; 4]
            };
            let difference = before.iter().zip(&pictures[0].1).map(stress).collect();
            pictures.extend([("spirv", before), ("difference", difference)]);
        }
        std::fs::create_dir_all(folder)?;
        let name = resource.name.replace(|c: char| !c.is_alphanumeric(), "-");
        for (kind, pixels) in pictures {
            let path = folder.join(format!("{name}.{kind}.png"));
            write(&path, texture.extent[0], &pixels)?;
            paths.push(path);
        }
    }
    Ok(paths)
}

/// The first mip level, with its layers below each other.
fn colours(texture: &Texture, bytes: &[u8]) -> Vec<[f64; 4]> {
    let scalar = texture.format.scalar;
    let white = if matches!(scalar, Encoding::Float(_)) { 1.0 } else { 255.0 };
    let colour = |texel: &[u8]| {
        let mut channels = texel.chunks(scalar.size());
        [(); 4].map(|()| channels.next().map_or(0.0, |c| scalar.decode(scalar.read(c)) / white))
    };
    bytes[..texture.mip_offset(1)].chunks(texture.format.size()).map(colour).collect()
}

fn write(path: &Path, width: u32, pixels: &[[f64; 4]]) -> io::Result<()> {
    let mut encoder = png::Encoder::new(File::create(path)?, width, pixels.len() as u32 / width);
    encoder.set_color(png::ColorType::Rgb);
    let channels = pixels.iter().flat_map(|pixel| &pixel[..3]);
    let bytes: Vec<u8> = channels.map(|channel| (channel * 255.0).round() as u8).collect();
    Ok(encoder.write_header()?.write_image_data(&bytes)?)
}
