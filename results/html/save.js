// @ts-check
// Saves any chart as an SVG file, by tracing what the browser has laid out. The file has only
// shapes and text, so that programs other than browsers open it too.

const SVG = /** @type {SVGSVGElement} */ (document.querySelector(".patterns"));
const PAINTS = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-dasharray", "stroke-linecap",
	"stroke-linejoin", "opacity", "vector-effect", "font-size", "font-weight"];

/**
 * @param {Element} element
 * @param {Record<string, string | number>} attributes
 * @returns {Element} the element
 */
function withAttributes(element, attributes) {
	for (const [name, value] of Object.entries(attributes))
		element.setAttribute(name, typeof value === "number" ? value.toFixed(1) : value);
	return element;
}

/**
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 * @returns {Element}
 */
function shape(name, attributes) {
	return withAttributes(document.createElementNS(SVG.namespaceURI, name), attributes);
}

/**
 * @param {Element} element of an SVG
 * @param {CSSStyleDeclaration} [inherited]
 * @returns {Element} a copy that has as attributes what the style sheet gave the original
 */
function paintedCopy(element, inherited) {
	const style = getComputedStyle(element);
	const copy = /** @type {Element} */ (element.cloneNode());

	for (const name of PAINTS)
		if (copy.hasAttribute(name) || style.getPropertyValue(name) !== inherited?.getPropertyValue(name))
			copy.setAttribute(name, style.getPropertyValue(name));
	if (element instanceof SVGSVGElement)
		copy.setAttribute("overflow", "visible");
	for (const child of element.childNodes)
		copy.append(child instanceof Element ? paintedCopy(child, style) : child.cloneNode());
	return copy;
}

/**
 * @param {Node} node a text
 * @param {CSSStyleDeclaration} style
 * @returns {Element[]} one for each line that it is wrapped into
 */
function traceText(node, style) {
	const range = document.createRange();
	const lines = [];
	let top = NaN;

	for (const { 0: letter, index } of (node.textContent ?? "").matchAll(/./gu)) {
		range.setStart(node, index);
		range.setEnd(node, index + letter.length);
		const box = range.getBoundingClientRect();

		if (box.top !== top && (!box.width || letter === " "))
			continue;
		if (box.top !== top)
			lines.push(shape("text", { x: box.x, y: box.y + 0.8 * box.height, fill: style.color,
				"font-size": style.fontSize, "font-weight": style.fontWeight }));
		top = box.top;
		lines[lines.length - 1].append(letter);
	}
	return lines;
}

/**
 * @param {Element} element
 * @returns {Element[]} its shapes, at their places in the window
 */
function trace(element) {
	const { x, y, width, height } = element.getBoundingClientRect();
	const style = getComputedStyle(element);
	const stroke = style.boxShadow === "none" ? "none" : style.getPropertyValue("--ink");
	const shapes = [];

	if (style.display === "none")
		return [];
	if (element instanceof SVGSVGElement)
		return [withAttributes(paintedCopy(element), { x, y, width, height })];
	if (!style.backgroundColor.startsWith("rgba"))
		shapes.push(shape("rect", { x, y, width, height, fill: style.backgroundColor, stroke }));
	if (parseFloat(style.borderBottomWidth))
		shapes.push(shape("path", { d: `M${x} ${y + height}h${width}`, stroke: style.borderBottomColor }));
	return shapes.concat(Array.from(element.childNodes).flatMap((child) =>
		child instanceof Element ? trace(child) : traceText(child, style)));
}

/**
 * @param {Element} chart
 * @returns {string[]} the headings that it stands under
 */
function headingsOver(chart) {
	const panel = chart.parentElement?.closest("details");

	return [document.querySelector("h1"), chart.closest("section")?.querySelector("h2"),
		panel?.querySelector("summary h3"), panel?.querySelector("summary .soft:not(.hint)")]
		.flatMap((heading) => heading?.textContent || []);
}

/**
 * @param {Element} chart
 * @returns {string} the text of its file
 */
function pictureOf(chart) {
	const sheet = Object.assign(document.createElement("div"), { className: "tracing light" });
	const title = Object.assign(document.createElement("p"),
		{ className: "lead", textContent: headingsOver(chart).join(" · ") });
	const shades = chart.closest("section")?.querySelector(".scale");

	sheet.append(SVG.cloneNode(true), title, shades?.cloneNode(true) ?? "", chart.cloneNode(true));
	sheet.querySelector("details")?.setAttribute("open", "");
	sheet.querySelector(".hint")?.remove();
	document.body.append(sheet);
	const { x, y, width, height } = sheet.getBoundingClientRect();
	const picture = shape("svg", { width, height, viewBox: `${x} ${y} ${width} ${height}`,
		"font-family": getComputedStyle(sheet).fontFamily });

	for (const each of trace(sheet))
		picture.append(each);
	sheet.remove();
	return new XMLSerializer().serializeToString(picture);
}

/**
 * @param {Element} chart
 * @returns {void}
 */
function save(chart) {
	const own = chart.querySelector("figcaption, h3, text")?.textContent;
	const name = [...headingsOver(chart).slice(0, 3), own].join(" ").replace(/[^\p{L}\d]+/gu, "-");
	const href = `data:image/svg+xml,${encodeURIComponent(pictureOf(chart))}`;

	Object.assign(document.createElement("a"), { href, download: `${name.slice(0, 100)}.svg` }).click();
}

for (const chart of document.querySelectorAll("figure, details:has(.chart, .heat, .calls)")) {
	chart.append(Object.assign(document.createElement("button"), { className: "save",
		textContent: "Save", title: "Save this chart as an SVG file", onclick: () => save(chart) }));
}
