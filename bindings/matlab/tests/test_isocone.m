function test_isocone
%TEST_ISOCONE The package as an experiment uses it. Run it in an empty folder.
%   That its codes are those of the command line is tested in bindings/python/tests/test_agreement.py.

here = fileparts(mfilename('fullpath'));
addpath(fileparts(here));
file = fullfile(here, '..', '..', '..', 'profiles', 'simulated-crt.ron');
warning('error', 'isocone:profile');
refuses(@() isocone.load_profile(file), 'isocone:profile', 'simulated');
warning('off', 'isocone:profile');
warning('off', 'isocone:measurement');
profile = isocone.load_profile(file);

tests = {@arrays_are_in_matlab_order, @errors_name_their_cause, @every_operation_runs, @a_profile_outlasts_the_gateway, ...
         @a_display_is_measured_through_functions, @an_oled_is_corrected, @every_function_has_help};
for test = tests
    test{1}(profile);
    fprintf('%s passed\n', func2str(test{1}));
end
end

function refuses(work, identifier, cause)
try
    work();
catch failure
    assert(strcmp(failure.identifier, identifier) && ~isempty(strfind(failure.message, cause)), '%s', failure.message);
    return;
end
error('it was not refused: %s', cause);
end

function arrays_are_in_matlab_order(profile)
step = isocone.isolate(profile, [0 0 0.5]);
assert(isequal(size(step.stimulus), [1 3]) && ~isfield(step, 'budget'));
assert(isequal(getfield(isocone.isolate(profile, 'Contrast', single([0; 0; 0.5])), 'stimulus'), step.stimulus));
assert(isfield(getfield(isocone.isolate(profile, [0 0 0.5], 'budget', true), 'budget'), 'rounding'));

assert(isfield(isocone.isolate(profile, [0 0 0.5], 'dither', 2), 'tile'));
assert(isfield(isocone.isolate(profile, [0 0 0.5], 'symmetric', true), 'opposite'));

list = isocone.isolate(profile, [0 0 0.2; 0 0 0.5; 0.1 0 0; 0 0.1 0], 'budget', true);
assert(isequal(list.stimulus(2, :), step.stimulus) && isequal(size(list.leak), [4 1]));
assert(isequal(size(getfield(isocone.predict(profile, int32(list.stimulus)), 'luminance')), [4 1]));

movie = zeros(4, 6, 3, 2);
movie(2, 5, 3, 2) = 0.5;
[codes, report] = isocone.render(profile, movie, 'round', true);
[row, column] = find(codes(:, :, 3, 2) ~= step.background(3));
assert(isa(codes, 'uint8') && isequal(size(codes), size(movie)) && isequal([row column], [2 5]));
assert(abs(report.achieved(3) - 0.5) < 0.02);

steps = isocone.pattern(profile, 'grating', [0 0 0.5], 'pixels_per_degree', 4, 'height', 2, 'drift', 5, 'seconds', 0.2, 'steps', 3);
assert(isequal(size(steps.codes), [8 24 3 round(0.2 * steps.frames_per_second) 3]));
swing = @(at) range(double(steps.codes(1, :, 3, 1, at)));
assert(swing(1) < swing(2) && swing(2) < swing(3));

% Blue excites S far more than red does.
H = getfield(isocone.show(profile), 'H');
assert(H(3, 3) > 10 * H(3, 1) && H(1, 2) > H(2, 1));
end

function errors_name_their_cause(profile)
try
    isocone.isolate(profile, [0 0 5]);
catch failure
    assert(abs(getfield(isocone.isolate(profile, [0 0 isocone.limit(failure)], 'budget', true), 'max_contrast') - isocone.limit(failure)) < 1e-12);
end
refuses(@() isocone.isolate(profile, [0 0 0.1; 0 0 5]), 'isocone:outOfGamut', 'colour 2:');
refuses(@() isocone.isolate(profile, [0 0 0.1], 'dither'), 'isocone:input', 'lacks its');
refuses(@() isocone.isolate(profile, [0 0 0.1], 'dithr', 4), 'isocone:input', 'no option dithr');
refuses(@() isocone.isolate(profile, [0 0 0.1], 'dither', 4, 'dither', 2), 'isocone:input', 'twice');
refuses(@() isocone.isolate(profile, [0 0 0.1i]), 'isocone:input', 'real numbers');
refuses(@() isocone.isolate(profile, sparse([0 0 0.1])), 'isocone:input', 'real numbers');
refuses(@() isocone.isolate(profile, {{{1}}}), 'isocone:input', 'real numbers');
refuses(@() isocone.isolate('booth.ron', [0 0 0.1]), 'isocone:input', 'not a profile');
refuses(@() isocone.render(profile, zeros(4, 4)), 'isocone:input', 'three numbers');
refuses(@() isocone.load_profile('100%s büro\n.ron'), 'isocone:file', '100%s büro\n.ron');
damaged = setfield(setfield(profile, 'key', 'other'), 'text', profile.text(1:999));
refuses(@() isocone.show(damaged), 'isocone:input', 'simulated-crt.ron');
warning('error', 'isocone:stimulus', 'local');
refuses(@() isocone.isolate(profile, [0.001 0 0]), 'isocone:stimulus', 'too coarse');
end

function every_operation_runs(profile)
assert(isequal(size(getfield(isocone.lut(profile, 16), 'drives')), [16 3]));
assert(isequal(getfield(isocone.time_course(profile, [0 0 0.5], 'waveform', [0; 1; -1]), 'columns', 'asked_S'), [0; 0.5; -0.5]));
eye = isocone.observer('age', 60);
assert(isequal(size(eye.fundamentals), [numel(eye.wavelengths) 3]));
isocone.save_profile(profile, 'copy.ron');
isocone.export(profile, 'json', 'copy.json');
imported = isocone.import_profile({'copy.json'}, 'name', 'büro');
assert(strcmp(imported.name, 'büro') && max(abs(getfield(isocone.compare(profile, imported), 'gun_changes'))) < 1e-6);
assert(~isempty(getfield(isocone.refit('copy.ron', 'refitted.ron'), 'checksum')) && ~isempty(getfield(isocone.report(profile), 'methods')));
dlmwrite('ramp.csv', [0:17:255; 0.1 + 90 * ((0:15) / 15) .^ 2]');
assert(abs(getfield(isocone.fit('ramp.csv'), 'guns'){1}.gamma - 2) < 0.01);
refuses(@() isocone.video_mode(profile, 'bits', 10), 'isocone:input', 'video mode');

assert(norm(getfield(isocone.analyse('estimate', 'sensors', [1 0; 1 1], 'responses', [1; 3]), 'estimate') - [1; 2]) < 1e-9);
assert(getfield(isocone.analyse('grating', profile), 'retinal_contrast') < 0.5);
[x, ~, t] = meshgrid(1:48, 1:40, 1:8);
velocity = getfield(isocone.analyse('motion', 'movie', 0.5 + 0.4 * sin((x - t) / 2)), 'velocity');
assert(norm(velocity - [1; 0]) < 0.05);
assert(size(getfield(isocone.demonstration('quartet'), 'intensities'), 3) == size(getfield(isocone.demonstration('quartet', profile), 'codes'), 4));
assert(isfield(getfield(isocone.demonstration(), 'demonstrations'), 'plaid_1'));
end

function a_profile_outlasts_the_gateway(profile)
before = getfield(isocone.isolate(profile, [0 0 0.5]), 'stimulus');
save('-v7', 'session.mat', 'profile');
clear functions;
kept = load('session.mat');
kept.profile.key = 'never seen';
assert(isequal(getfield(isocone.isolate(kept.profile, [0 0 0.5]), 'stimulus'), before));
end

function a_display_is_measured_through_functions(~)
global rig
rig.readings = 0;
rig.fails_at = 15;
quickly = {'resolution', [400 300], 'settle', 0, 'warm_up', 0};
refuses(@() isocone.calibrate(@meter, @screen, 'lab.ron', quickly{:}, 'plan', 'quick'), 'lab:unplugged', 'unplugged');
profile = isocone.calibrate(@meter, @screen, 'lab.ron', quickly{:}, 'resume', true, 'progress', @progress);
assert(max(cellfun(@(law) abs(law.gamma - 2.3), getfield(isocone.show(profile), 'gamma'))) < 0.01 && rig.total > 15);
assert(strcmp(getfield(isocone.check(profile, @meter, @screen, quickly{:}), 'verdict'), 'pass'));
verified = isocone.verify(profile, @meter, @screen, [0 0 0.4], quickly{:});
assert(abs(verified.measured(3) - 0.4) < 0.02);
refuses(@() isocone.check(profile, @() [1 2 3], @screen, quickly{:}), 'isocone:measurement', 'XYZ');
end

function an_oled_is_corrected(~)
oled = isocone.load_profile(fullfile(fileparts(mfilename('fullpath')), '..', '..', '..', 'tests', 'fixtures', 'format-2', 'oled.ron'));
verified = isocone.verify(oled, 'sim', [], [0.2 0.2 0.2], 'area', 1, 'dither', 16, 'log', 'oled.csv');
assert(max(abs(verified.measured - 0.2)) < 0.01);
isocone.verify(oled, 'sim', [], [0.2 0.2 0.2], 'save_profile', 'learnt.ron', 'log', 'oled.csv');
assert(~isequal(getfield(isocone.show(isocone.load_profile('learnt.ron')), 'H'), getfield(isocone.show(oled), 'H')));
end

function progress(~, total)
global rig
rig.total = total;
end

function screen(image)
global rig
assert(isequal(size(image), [300 400 3]));
rig.light = squeeze(mean(mean((double(image(119:182, 169:232, :)) / 255) .^ 2.3)));
end

function reading = meter()
global rig
rig.readings = rig.readings + 1;
if rig.readings == rig.fails_at
    error('lab:unplugged', 'the meter is unplugged');
end
nm = (380:4:780)';
reading = struct('wavelengths', nm, 'radiance', 1e-6 + 2.5e-3 * exp(-((nm - [615 540 450]) / 25) .^ 2) * rig.light);
end

function every_function_has_help(~)
for file = dir(fullfile(fileparts(which('build_isocone')), '+isocone', '*.m'))'
    name = file.name(1:end - 2);
    assert(~isempty(strfind(get_help_text(fullfile(file.folder, file.name)), upper(name))), '%s has no help', name);
end
end
