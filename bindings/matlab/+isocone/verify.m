function result = verify(profile, meter, screen, varargin)
%VERIFY Measures stimuli, and corrects them if asked.
%   RESULT = ISOCONE.VERIFY(PROFILE, METER, SCREEN, [L M S]) has the fields of ISOCONE.ISOLATE, and measured.
%   'refine', true corrects the codes. Each result is added to the file 'log', or else to one beside the profile.
%   'save_profile', FILE fits the profile again with these readings too, and saves that as FILE.
%   HELP ISOCONE.CALIBRATE describes the meter and the screen.

result = isocone.internal.measure('verify', profile, meter, screen, varargin);
end
