// @ts-check
// Added to a copy of a report: describes the page as the browser has laid it out.
"use strict";

/**
 * @param {string} selector
 * @param {ParentNode} [within]
 * @returns {HTMLElement[]}
 */
function all(selector, within = document) {
	return Array.from(within.querySelectorAll(selector));
}

/**
 * @param {string} selector
 * @returns {string} the texts of the matches, with "|" between them
 */
function texts(selector) {
	return all(selector).map((element) => element.textContent?.trim()).join("|");
}

/**
 * @param {string} table a selector
 * @param {string} title of the heading
 * @returns {string} the names of the rows after the click
 */
function click(table, title) {
	const first = all(table)[0];

	all("thead button", first).find((button) => button.textContent === title)?.click();
	return all("tbody tr > :first-child", first).map((name) => name.textContent).join("|");
}

/**
 * @param {string} label of a tick
 * @returns {number} its value; times are in milliseconds
 */
function valueOf(label) {
	/** @type {Record<string, number>} */
	const units = { ns: 1e-6, "µs": 1e-3, s: 1e3, k: 1e3 };

	return parseFloat(label) * (units[label.replace(/[\d. ]/g, "")] ?? 1);
}

/**
 * @param {number} at a place in the window
 * @param {number[]} lines the places of the grid's lines
 * @param {number[]} values of those lines; a scale that does not start at 0 is logarithmic
 * @returns {number}
 */
function valueAt(at, lines, values) {
	const share = (at - lines[0]) / (lines[lines.length - 1] - lines[0]), last = values[values.length - 1];

	return values[0] > 0 ? values[0] * (last / values[0]) ** share : last * share;
}

/**
 * Reads a mark off its chart as a person would: against the labels of the axis.
 * @param {string} section its id; the first chart is read
 * @param {string} name of the row
 * @param {string} mark a class
 * @returns {number[] | null} its left and right ends; times are in milliseconds
 */
function readOff(section, name, mark) {
	const chart = all(`#${section} .chart`)[0];
	const row = all("tbody tr", chart).find((line) => line.firstChild?.firstChild?.textContent?.trim() === name);
	const box = row?.querySelector(`.plot .${mark}`)?.getBoundingClientRect();

	if (!row || !box)
		return null;
	const lines = all(".grid line", row).map((line) => line.getBoundingClientRect().x);
	const values = all("thead text", chart).map((label) => valueOf(label.textContent ?? ""));

	return [box.left, box.right].map((x) => valueAt(x, lines, values));
}

/**
 * @param {string} selector of a path in a figure
 * @param {number[][]} places as shares of the figure's width and height, from its lower left corner
 * @returns {string} "yes" or "no" for each place
 */
function drawsAt(selector, places) {
	const path = /** @type {SVGPathElement} */ (document.querySelector(selector));
	const { width, height } = /** @type {SVGSVGElement} */ (path.ownerSVGElement).viewBox.baseVal;

	return places.map(([x, y]) => path.isPointInStroke(new DOMPoint(x * width, (1 - y) * height)) ?
		"yes" : "no").join(" ");
}

/**
 * Reads marks off a figure against the labels of its upright axis, which must be linear.
 * @param {string} figure a selector; the first match is read
 * @param {string} marks a selector
 * @returns {number[]} the height of each mark's middle, in the unit of the top label
 */
function heights(figure, marks) {
	const within = all(figure)[0];
	const lines = all("line.grid", within).map((line) => line.getBoundingClientRect().y);
	const top = parseFloat(all("text.y", within).at(-1)?.textContent ?? "");

	return all(marks, within).map((mark) => {
		const box = mark.getBoundingClientRect();

		return top * (lines[0] - box.y - box.height / 2) / (lines[0] - lines[lines.length - 1]);
	});
}

/**
 * Reads the main chart's marks off the labels of its axes.
 * @param {string} marks a selector
 * @returns {{ left: number, right: number, x: number, y: number }[]} times in milliseconds, shares in percent
 */
function placesOf(marks) {
	const chart = all(marks)[0].closest("svg") ?? document;
	const lines = all(".across line", chart).map((line) => line.getBoundingClientRect().x);
	const values = all(".across text", chart).map((label) => valueOf(label.textContent ?? ""));
	const levels = all(".upward line", chart).map((line) => line.getBoundingClientRect().y);

	return all(marks).map((mark) => {
		const { left, right, y, height } = mark.getBoundingClientRect();

		return { left: valueAt(left, lines, values), right: valueAt(right, lines, values),
			x: valueAt((left + right) / 2, lines, values), y: valueAt(y + height / 2, levels, [0, 100]) };
	});
}

/**
 * @param {Element} element
 * @returns {boolean}
 */
function isShown(element) {
	return element.getClientRects().length > 0 && !element.closest("details:not([open])");
}

/** @returns {string[]} the texts of the main charts that touch another, or leave their chart */
function collisions() {
	return all(".main-chart > svg").filter(isShown).flatMap((chart) => {
		const frame = chart.getBoundingClientRect(), labels = all("text", chart);
		const boxes = labels.map((label) => label.getBoundingClientRect());

		return labels.filter((_, i) => boxes[i].left < frame.left - 2 || boxes[i].right > frame.right + 2 ||
			boxes.some((other, j) => i !== j && other.left < boxes[i].right && boxes[i].left < other.right &&
				other.top + 3 < boxes[i].bottom && boxes[i].top + 3 < other.bottom));
	}).map((label) => label.textContent ?? "");
}

/**
 * @param {Element} cell
 * @returns {boolean} whether a word of it is broken over lines, or lies outside the page
 */
function isBroken(cell) {
	const range = document.createRange(), edge = document.body.getBoundingClientRect().right;

	return [cell, ...cell.children].flatMap((element) => [...element.childNodes]).some((node) =>
		node instanceof Text && [...node.data.matchAll(/\w+/g)].some(({ 0: word, index }) => {
			range.setStart(node, index);
			range.setEnd(node, index + word.length);
			return range.getClientRects().length > 1 || range.getBoundingClientRect().right > edge;
		}));
}

/**
 * @param {HTMLTableCellElement} cell
 * @returns {boolean} whether its heading stands above it or in it
 */
function hasHeading(cell) {
	const heading = cell.closest("table")?.rows[0].cells[cell.cellIndex];
	const own = cell.getBoundingClientRect(), above = heading?.getBoundingClientRect();

	return getComputedStyle(cell, "::before").content !== "none" || cell.colSpan > 1 ||
		Boolean(above?.width && (cell.tagName === "TH" || Math.abs(own.right - above.right) < 2));
}

/**
 * The page follows the width of its body, so one window serves for all widths.
 * @param {number} width in pixels
 * @returns {string[]} what is broken, has no heading or collides at that width
 */
function spoiltAt(width) {
	document.body.style.cssText = `width: ${width}px; margin: 0; padding: 1rem`;
	const cells = /** @type {HTMLTableCellElement[]} */ (all("table:not(.heat) tbody :is(th, td):not(.plot)"));

	return cells.filter((cell) => isShown(cell) && (isBroken(cell) || !hasHeading(cell)))
		.map((cell) => `${cell.closest("section")?.id} ${cell.textContent}`).concat(collisions())
		.map((text) => `${width}: ${text}`);
}

/**
 * Copies a part of the page, and gets an empty document without styles ready for the paste.
 * @param {string} selector
 * @returns {HTMLElement} the body of that document
 */
function copyForPaste(selector) {
	const frame = document.body.appendChild(document.createElement("iframe"));
	const target = /** @type {Document} */ (frame.contentDocument);

	getSelection()?.selectAllChildren(all(selector)[0]);
	document.execCommand("copy");
	target.body.contentEditable = "true";
	target.body.focus();
	return target.body;
}

/** @returns {string[]} the files that a click on each button for saving gives */
function savedFiles() {
	/** @type {string[]} */
	const files = [];

	HTMLAnchorElement.prototype.click = function () {
		files.push(decodeURIComponent(this.href.replace("data:image/svg+xml,", "")));
	};
	all(".save").forEach((button) => button.click());
	return files;
}

/** @returns {string[]} the keys of legends whose mark is not in their chart */
function idleKeys() {
	return all(".legend:not(.scale) > span").filter((key) => {
		const mark = key.querySelector("[class]:not(svg)")?.classList;
		const chart = key.closest("figure, details") ?? document;

		return !all(`:is(.plot, .graph) .${[...mark ?? []].join(".")}:not([d=""])`, chart).length;
	}).map((key) => key.textContent ?? "");
}

/**
 * @param {string} colour as rgb(r, g, b)
 * @returns {number} its relative luminance, as WCAG defines it
 */
function luminance(colour) {
	const [red, green, blue] = (colour.match(/[\d.]+/g) ?? []).map((part) => {
		const share = Number(part) / 255;

		return share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4;
	});

	return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/**
 * @param {Element} element
 * @returns {number} the luminance of what lies behind it
 */
function ground(element) {
	const colour = getComputedStyle(element).backgroundColor;

	return colour.startsWith("rgba") && element.parentElement ? ground(element.parentElement) :
		luminance(colour);
}

/** @returns {number} the lowest contrast of any text on the page */
function leastContrast() {
	return Math.min(...all("body :not(svg, svg *, script)").map((element) => {
		const ratio = (luminance(getComputedStyle(element).color) + 0.05) / (ground(element) + 0.05);

		return Math.max(ratio, 1 / ratio);
	}));
}

/** @returns {number} by how many pixels the page is wider than its window */
function overflow() {
	return document.documentElement.scrollWidth - document.documentElement.clientWidth;
}

/**
 * Leaves only the answer in the page, as JSON that markup cannot spoil.
 * @param {unknown} value
 * @returns {void}
 */
function answer(value) {
	const json = JSON.stringify(value).replace(/[<>&\u00a0]/g,
		(sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`);

	document.documentElement.textContent = `\n${json}\n`;
}
