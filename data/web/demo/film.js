// A sunset over the sea, painted on a canvas, stands in for a video file.

/**
 * @param {HTMLCanvasElement} canvas
 * @param {number} seconds
 */
export function paintFilm(canvas, seconds) {
  const { width, height } = canvas, pen = canvas.getContext("2d");
  const horizon = 0.7 * height, sun = [width * (0.5 + 0.3 * Math.sin(0.35 * seconds + 0.35)), 0.47 * height];
  /** @type {(top: number, bottom: number, colours: string[]) => CanvasGradient} */
  const gradient = (top, bottom, colours) => {
    const made = pen.createLinearGradient(0, top, 0, bottom);
    colours.forEach((colour, i) => made.addColorStop(i / (colours.length - 1), colour));
    return made;
  };

  pen.fillStyle = gradient(0, horizon, ["#0b1445", "#35206b", "#a12c66", "#f0622e"]);
  pen.fillRect(0, 0, width, horizon);
  pen.fillStyle = gradient(0.28 * height, 0.66 * height, ["#fff3c0", "#ffb347"]);
  pen.beginPath();
  pen.arc(...sun, 0.19 * height, 0, 2 * Math.PI);
  pen.fill();

  for (const [colour, rise, phase] of [["#4a1a55", 0.3, 1], ["#1a1038", 0.19, 4]]) {
    pen.fillStyle = colour;
    pen.beginPath();
    pen.moveTo(0, horizon);
    for (let x = 0; x <= 1; x += 1 / 64) {
      const ridge = 0.7 + 0.2 * Math.sin(17 * x + phase) + 0.1 * Math.sin(43 * x * phase);
      pen.lineTo(x * width, horizon - height * rise * ridge * Math.abs(2 * x - 1.15) ** 1.2);
    }
    pen.lineTo(width, horizon);
    pen.fill();
  }

  pen.fillStyle = gradient(horizon, height, ["#17508c", "#07203f"]);
  pen.fillRect(0, horizon, width, height);
  pen.fillStyle = "#ffb347";
  for (let i = 0; i < 9; i++) {
    const reach = width * (0.085 - 0.007 * i) * (1 + 0.3 * Math.sin(2 * seconds + 2.4 * i));
    pen.fillRect(sun[0] - reach, horizon + height * (0.012 + 0.031 * i), 2 * reach, 0.011 * height);
  }
}
