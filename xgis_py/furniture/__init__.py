"""What lies over a map in screen space: markers, the scale bar and the sources' credit.

Each is a small picture with a position, a Stamp. A view draws stamps on the GPU, and `stamped` puts the
same ones on a finished picture.
"""
