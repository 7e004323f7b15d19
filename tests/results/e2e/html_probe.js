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
 * Reads a mark off its chart as a person would: against the labels of the axis.
 * @param {string} section its id; the first chart is read
 * @param {string} name of the row
 * @param {string} mark a class
 * @returns {number[] | null} its left and right ends; times are in milliseconds
 */
function readOff(section, name, mark) {
	/** @type {Record<string, number>} */
	const units = { ns: 1e-6, "µs": 1e-3, s: 1e3, k: 1e3 };
	const chart = all(`#${section} .chart`)[0];
	const row = all("tbody tr", chart).find((line) => line.firstChild?.textContent === name);
	const box = row?.querySelector(`.plot .${mark}`)?.getBoundingClientRect();

	if (!row || !box)
		return null;
	const lines = all(".grid line", row).map((line) => line.getBoundingClientRect().x);
	const labels = all("thead text", chart).map((label) => label.textContent ?? "");
	const values = labels.map((text) => parseFloat(text) * (units[text.replace(/[\d. ]/g, "")] ?? 1));
	const last = lines.length - 1;

	return [box.left, box.right].map((x) => {
		const share = (x - lines[0]) / (lines[last] - lines[0]);

		return values[0] > 0 ? values[0] * (values[last] / values[0]) ** share : values[last] * share;
	});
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
 * Chromium's window cannot be as narrow as a phone, so the page is narrowed instead.
 * @param {number} width in pixels
 * @returns {string} the texts of the table cells that are cut off or broken at that width
 */
function spoiltAt(width) {
	document.body.style.cssText = `width: ${width}px; margin: 0`;
	return all("details[open] table:not(.heat) tbody :is(th, td):not(.plot)").filter((cell) => {
		const range = document.createRange();
		const figure = Array.from(cell.childNodes).find((node) => node.nodeType === Node.TEXT_NODE);

		range.selectNodeContents(figure ?? cell);
		return range.getBoundingClientRect().right > width ||
			(figure && cell.dataset.value && range.getClientRects().length > 1);
	}).map((cell) => cell.textContent).join("|");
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
