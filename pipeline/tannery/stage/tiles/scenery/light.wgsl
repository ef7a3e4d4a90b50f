// The rows of `s_light`, which drawing.py writes.

const ZENITH = 0;  // and the darkness
const HORIZON = 1;  // and whether it is day
const CLOUDS = 2;  // and how far the sun or the moon is across the sky
const DIRECT = 3;
const AMBIENT = 4;
const WAY = 5;  // towards the light
const HAZE = 6;  // a plane: 0 at the front of the level, and at most 1 at its back
const SWITCHES = 7;  // the cell's size, whether to cull, whether to close cracks
const BEARING = 8;  // the camera's, in whole turns, and its elevation in quarter turns
const ORIGIN = 9;  // a cell near the camera's target, which keeps sums exact far out in a level
const ORIGIN_SEEN = 10;  // the same in the camera's space
