"""A pass that draws geometry of its own among the map's buildings: a pyramid, 300 m high.

python playground/passes/beacon.py [STYLE]
"""

import sys

import numpy as np

from xgis_py import Map
from xgis_py.extend import COLOR, DEPTH, Binding, Depth, PipelineSpec, VertexLayout

CORNER = VertexLayout("Corner", np.dtype([("metres", "f4", 3), ("color", "f4", 3)]))
PYRAMID = PipelineSpec(
    "pyramid",
    """
    @group(0) @binding(0) var<uniform> metres_to_clip: mat4x4f;
    struct Varyings { @builtin(position) position: vec4f, @location(0) color: vec3f }

    @vertex fn vertex(in: Corner) -> Varyings {
        return Varyings(metres_to_clip * vec4f(in.metres, 1.0), in.color);
    }
    @fragment fn fragment(in: Varyings) -> @location(0) vec4f {
        return vec4f(in.color, 1.0);
    }
    """,
    vertices=(CORNER,),
    bindings=((Binding.UNIFORM,),),
    depth=Depth("less-equal", write=True),
)


class Beacon:
    label = "beacon"
    reads = (DEPTH,)
    writes = (COLOR, DEPTH)
    depends_on = ()

    def __init__(self, place):
        self.place = place
        base = [(-80, -80, 0), (80, -80, 0), (80, 80, 0), (-80, 80, 0)]
        faces = [(base[i], base[(i + 1) % 4], (0, 0, 300)) for i in range(4)]
        colors = [(1, 0.45, 0), (0.75, 0.3, 0), (0.6, 0.22, 0), (0.9, 0.38, 0)]
        corners = [(corner, color) for face, color in zip(faces, colors, strict=True) for corner in face]
        self.corners = np.array(corners, CORNER.dtype)

    def should_run(self, scene):
        return True

    def execute(self, ctx, scene, host):
        matrix = host.buffer("matrix", host.metres_to_clip(self.place))
        # The context knows what the rules ask of this pass, wherever it stands in the frame.
        with ctx.pass_scope(
            depth=ctx.next_depth, keep_depth=ctx.depth_is_read_later, resolve=ctx.must_resolve
        ) as scope:
            scope.use(PYRAMID)
            scope.encoder.set_bind_group(0, host.sampling(PYRAMID.bindings[0], matrix))
            scope.encoder.set_vertex_buffer(0, host.buffer("corners", self.corners))
            scope.encoder.draw(len(self.corners))


if __name__ == "__main__":
    paris = (2.34, 48.878)
    with Map(*sys.argv[1:], center=paris, zoom=15.5, bearing=30, pitch=55, samples=4) as map_:
        map_.add_pass(Beacon(paris), after="opaque")
        map_.save("beacon.png")
