// Appended to a report by test_report.py. It uses the page as a person would, and leaves what it
// saw in the element #seen.
addEventListener('load', () => {
  const all = selector => [...document.querySelectorAll(selector)];
  const texts = selector => all(selector).map(node => node.textContent);
  const press = (place, label) => all(`${place} button`).find(b => b.textContent === label).click();
  const panel = () => texts('#launch h2')[0];
  const canvas = document.getElementById('timeline');
  const seen = {
    title: document.title,
    background: getComputedStyle(document.body).backgroundColor,
    elements: all('*').length,
    kernels: texts('#kernels td:first-child'),
    opened: panel(),
    code: texts('#launch pre'),
    arguments: texts('#launch td'),
    captions: all('#launch img').filter(image => image.naturalWidth).map(image => image.alt),
    pager: texts('#launches .pager span'),
  };

  press('#kernels', 'Total');
  press('#kernels', 'Total');
  seen.sorted = texts('#kernels td:first-child');
  all('#kernels tbody tr')[0].click();
  seen.afterKernelClick = panel();

  const box = canvas.getBoundingClientRect();
  const lane = timeline.lanes.findIndex(({track}) => track.device);
  const {start, end} = timeline.lanes[lane].slices.find(slice => slice.launch === 3);
  const point = () => ({
    clientX: box.left + LABEL_WIDTH + ((start + end) / 2 - timeline.from) / timeline.span * timeline.width,
    clientY: box.top + AXIS_HEIGHT + (lane + 0.5) * LANE_HEIGHT,
  });
  document.getElementById('search').value = '3';
  document.getElementById('search').dispatchEvent(new Event('input'));
  all('#launches tbody tr')[0].click();
  press('#launch', 'Show in timeline');
  const before = canvas.toDataURL();
  canvas.dispatchEvent(new WheelEvent('wheel', {...point(), deltaY: -200}));
  seen.zoomRedrew = canvas.toDataURL() !== before;
  all('#kernels tbody tr')[0].click();
  canvas.dispatchEvent(new MouseEvent('click', point()));
  seen.afterTimelineClick = panel();

  const fill = timeline.pen.fillRect.bind(timeline.pen);
  seen.rectangles = 0;
  timeline.pen.fillRect = (...where) => { seen.rectangles++; fill(...where); };
  press('', 'Whole run');

  const result = document.body.appendChild(document.createElement('pre'));
  result.id = 'seen';
  result.textContent = encodeURIComponent(JSON.stringify(seen));
});
