// spin: computes in two functions for a second of CPU time.
function mix(value) {
  for (let i = 0; i < 1e5; i++) value = (value * 31 + i) % 1000003;
  return value;
}

function churn() {
  const start = process.cpuUsage();
  let value = 1;
  while (process.cpuUsage(start).user < 1e6) value = mix(value);
  return value;
}

churn();
